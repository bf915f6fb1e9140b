"""The files that a decision can be saved as, and writing one without risk to the old one."""

import os
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import BinaryIO, NamedTuple

from rocviz.core.errors import InputError


class Export(NamedTuple):
    file_name: str
    mime: str


EXPORTS = {
    ".json": Export("decision.json", "application/json"),
    ".html": Export("decision.html", "text/html"),
    ".py": Export("rule.py", "text/x-python"),
    ".sql": Export("rule.sql", "application/sql"),
    ".csv": Export("thresholds.csv", "text/csv"),
}
CHECK_EXPORTS = (".html", ".json")


def export_suffix(path: Path, known: Collection[str] = EXPORTS) -> str:
    if path.suffix.lower() not in known:
        raise InputError(
            f"It is not clear what to write to {str(path)!r}. "
            f"End the name with one of: {', '.join(known)}."
        )
    return path.suffix.lower()


def check_destination(path: Path, inputs: Iterable[str | None] = ()) -> None:
    """Refuse, before any work, a place that cannot be written or that holds one of the `inputs`."""
    with _as_input_error(path):
        if path.exists():
            if any(name and Path(name).exists() and path.samefile(name) for name in inputs):
                raise InputError(
                    f"{str(path)!r} is an input, and would be lost. Export to another name."
                )
            if not (path.is_file() or path.is_dir()):
                return  # a pipe, which opening would wake its reader
            path.open("ab").close()
        TemporaryFile(dir=path.resolve().parent).close()


def write_file(path: Path, write: Callable[[BinaryIO], object]) -> None:
    """The new file takes the old one's place whole, or not at all."""
    check_destination(path)
    with _as_input_error(path):
        if path.exists() and not path.is_file():
            with path.open("wb") as pipe:
                write(pipe)
            return
        target = path.resolve()  # a link stays a link
        with TemporaryDirectory(prefix=".rocviz-", dir=target.parent) as folder:
            draft = Path(folder, "draft")
            with draft.open("wb") as file:
                write(file)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)


@contextmanager
def _as_input_error(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{str(path)!r} cannot be written: {error.strerror or error}. Choose another place."
        ) from None
