"""Where rocviz finds its own files, and where it keeps the user's."""

import os
from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).resolve().parent

SITE = _PACKAGE / "_site" if (_PACKAGE / "_site").is_dir() else _PACKAGE.parent
"""The folder with app.py, pages/ and assets/: inside an installed wheel, or the checkout."""
ASSETS = SITE / "assets"


def home() -> Path:
    """The folder for downloads and runs."""
    return Path(os.environ.get("ROCVIZ_HOME") or user_data_path("rocviz")).expanduser().resolve()
