"""Runs take turns, in the order of their tickets. A dead process's ticket does not count."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from rocviz.study.jobs.files import is_held, tidy
from rocviz.study.jobs.runs import runs_folder


def _folder() -> Path:
    return runs_folder() / "queue"


def living_tickets() -> list[Path]:
    """The running run's ticket, and those of the runs that wait, in order."""
    return [ticket for ticket in sorted(_folder().glob("*.ticket")) if is_held(ticket)]


class Ticket:
    def __init__(self, path: Path, turn: FileLock) -> None:
        self._path, self._turn = path, turn

    def runs_ahead(self) -> int:
        """How many runs come first. At 0, the turn is this one's until the ticket is given up."""
        if ahead := sum(other < self._path for other in living_tickets()):
            return ahead
        try:  # two tickets taken at one instant may each seem to be the first
            self._turn.acquire(timeout=0)
        except Timeout:
            return 1
        for earlier in _folder().glob("*.ticket"):
            if earlier < self._path and not is_held(earlier):
                tidy(earlier)
        return 0


@contextmanager
def ticket() -> Iterator[Ticket]:
    _folder().mkdir(parents=True, exist_ok=True)
    path, turn = _folder() / f"{time.time_ns():020}.ticket", FileLock(_folder() / "turn")
    try:
        with FileLock(path):
            yield Ticket(path, turn)
    finally:
        turn.release(force=True)
        tidy(path)
