"""The files that a decision can be saved as."""

from __future__ import annotations

import io
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from rocviz.core.errors import InputError

if TYPE_CHECKING:
    from rocviz.decision.decision import Decision


@dataclass(frozen=True)
class Export:
    """A kind of file. `write` raises any InputError before it writes."""

    file_name: str
    mime: str
    write: Callable[[Decision, BinaryIO], object]

    def data(self, decision: Decision) -> bytes:
        buffer = io.BytesIO()
        self.write(decision, buffer)
        return buffer.getvalue()


def _text(make: Callable[[Decision], str]) -> Callable[[Decision, BinaryIO], object]:
    return lambda decision, file: file.write(make(decision).encode())


def _thresholds(decision: Decision, file: BinaryIO) -> None:
    from rocviz.report.thresholds import write_thresholds

    write_thresholds(decision.validation, decision.conditions, file)


EXPORTS = {
    ".json": Export("decision.json", "application/json", _text(lambda d: d.to_json() + "\n")),
    ".html": Export("decision.html", "text/html", _text(lambda d: d.to_html())),
    ".py": Export("rule.py", "text/x-python", _text(lambda d: d.to_python())),
    ".sql": Export("rule.sql", "application/sql", _text(lambda d: d.to_sql())),
    ".csv": Export("thresholds.csv", "text/csv", _thresholds),
}


def export_for(path: Path) -> Export:
    if path.suffix.lower() not in EXPORTS:
        raise InputError(
            f"It is not clear what to write to {str(path)!r}. "
            f"End the name with one of: {', '.join(EXPORTS)}."
        )
    return EXPORTS[path.suffix.lower()]


def save(decision: Decision, path: Path) -> None:
    """Write the export that `path` ends in. An export that is refused leaves the file alone."""
    export = export_for(path)
    # Only the thresholds can be too large to hold, and they are never refused.
    data = None if export.write is _thresholds else export.data(decision)
    try:
        with path.open("wb") as file:
            _ = export.write(decision, file) if data is None else file.write(data)
    except OSError as error:
        raise InputError(
            f"{str(path)!r} cannot be written: {error.strerror}. Choose another place."
        ) from None
