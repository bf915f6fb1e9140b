"""How much the dashboard's runs may use. Whoever deploys it sets these in the environment."""

import os
from contextlib import suppress
from pathlib import Path

from rocviz.core.errors import InputError
from rocviz.study.jobs.durations import about
from rocviz.study.jobs.queue import living_tickets
from rocviz.study.jobs.runs import Visitor, runs_folder
from rocviz.study.jobs.store import MANIFEST

_MAKE_ROOM = (
    "Delete a run of yours, ask whoever runs the server to make room, or use rocviz on your own "
    "machine."
)


def server_workers() -> int | None:
    """None leaves it to the number of cores."""
    return _whole_number("ROCVIZ_WORKERS", 0) or None


def server_scheduler() -> str | None:
    return os.environ.get("ROCVIZ_SCHEDULER") or None


def check_room_in_queue() -> None:
    if (waiting := len(living_tickets())) >= _whole_number("ROCVIZ_MAX_QUEUE", 12):
        raise InputError(
            f"The queue is full, with {waiting} runs. Open one of those, or try again later."
        )


def check_fit_to_share(visitor: Visitor, cpu_seconds: float) -> None:
    """On a shared server, one visitor's run must not hold the queue for hours."""
    most = _whole_number("ROCVIZ_MAX_RUN_MINUTES", 60)
    if cpu_seconds > 60 * most and not visitor.own_machine:
        raise InputError(
            f"This needs {about(cpu_seconds)} of processor time, and this shared server allows a "
            f"run {most} minutes. Ask for less, or run it with rocviz on your own machine."
        )


def check_room_to_store(visitor: Visitor, upload_bytes: int = 0) -> None:
    """On a shared server, new runs must not fill the disk. No run is deleted to make room."""
    if visitor.own_machine:
        return
    most_runs = _whole_number("ROCVIZ_MAX_STORED_RUNS", 200)
    if len(list(runs_folder().glob(f"*/{MANIFEST}"))) >= most_runs:
        raise InputError(f"This shared server is at its limit of {most_runs:,} runs. {_MAKE_ROOM}")
    most_mb = _whole_number("ROCVIZ_MAX_STORED_MB", 2000)
    if _bytes_in(runs_folder()) + upload_bytes >= most_mb * 10**6:
        raise InputError(
            f"This shared server keeps {most_mb:,} MB of runs, and has no room for this one. "
            f"{_MAKE_ROOM}"
        )


def _bytes_in(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):  # a running run replaces its files
                total += Path(parent, name).stat().st_size
    return total


def _whole_number(variable: str, default: int) -> int:
    text = os.environ.get(variable, "").strip() or str(default)
    if not text.isdecimal():
        raise InputError(f"{variable} is {text!r}. Set it to a whole number.")
    return int(text)
