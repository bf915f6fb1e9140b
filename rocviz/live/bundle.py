"""The live view's scripts and styles, as text to put inside one HTML file."""

import posixpath
import re
from base64 import b64encode
from functools import cache

from rocviz.paths import ASSETS

SCRIPTS = ASSETS / "live"
_IMPORT = re.compile(r'(?<=\bfrom ")\.[^"]+\.js(?=")')


@cache
def styles() -> str:
    return "".join(path.read_text(encoding="utf-8") for path in sorted(SCRIPTS.rglob("*.css")))


@cache
def import_map(entry: str) -> dict[str, str]:
    """A script and all that it imports, as data URLs under the names "rocviz/PATH".

    A data URL has no folder to start from, so relative imports are given those names too.
    """
    urls: dict[str, str] = {}

    def add(path: str) -> str:
        if (name := f"rocviz/{path}") not in urls:
            urls[name] = ""
            source = _IMPORT.sub(
                lambda found: add(posixpath.normpath(f"{path}/../{found[0]}")),
                (SCRIPTS / path).read_text(encoding="utf-8"),
            )
            urls[name] = f"data:text/javascript;base64,{b64encode(source.encode()).decode()}"
        return name

    add(entry)
    return urls
