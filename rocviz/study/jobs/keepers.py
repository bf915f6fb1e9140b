"""Who has asked for a run. It stays for as long as any of them keeps it."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from rocviz.study.jobs.files import Damage, read_json, write_json

Mark = str | None
"""A hash of a browser's key, or None for whoever works at the machine itself."""


class Keepers:
    """Until someone joins or leaves, the starter is the only keeper, and there is no file."""

    def __init__(self, path: Path, starter: Mark) -> None:
        self._path, self._starter = path, starter

    def marks(self) -> set[Mark]:
        try:
            stored = read_json(self._path, dict[str, set[Mark]]) or {}
        except (Damage, OSError):  # with its keepers unknown, no visitor may delete the run
            return {None}
        return stored.get("keepers", {self._starter})

    def add(self, mark: Mark) -> None:
        if mark not in (marks := self.marks()):
            with suppress(OSError):  # a run in a read-only home still opens
                self._write(marks | {mark})

    def remove(self, marks: Iterable[Mark]) -> None:
        self._write(self.marks().difference(marks))

    def _write(self, marks: set[Mark]) -> None:
        write_json(self._path, {"keepers": sorted(marks, key=str)})
