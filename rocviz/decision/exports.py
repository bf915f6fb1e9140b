"""The files that a decision can be saved as."""

from collections.abc import Callable
from pathlib import Path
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


def export_suffix(path: Path) -> str:
    if path.suffix.lower() not in EXPORTS:
        raise InputError(
            f"It is not clear what to write to {str(path)!r}. "
            f"End the name with one of: {', '.join(EXPORTS)}."
        )
    return path.suffix.lower()


def write_file(path: Path, write: Callable[[BinaryIO], object]) -> None:
    try:
        with path.open("wb") as file:
            write(file)
    except OSError as error:
        raise InputError(
            f"{str(path)!r} cannot be written: {error.strerror}. Choose another place."
        ) from None
