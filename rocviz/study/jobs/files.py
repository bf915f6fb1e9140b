"""Files that other processes read while they are written, and locks that die with their holder."""

import json
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from filelock import FileLock, Timeout

from rocviz.core.errors import InputError

T = TypeVar("T")

_PROBING = threading.Lock()
"""Two threads that probed one lock together would take each other for its holder."""
_ON_WINDOWS = os.name == "nt"
_PATIENCE_SECONDS = 5.0


class Damage(InputError):
    """One of a run's files is missing, cut short, or not what rocviz wrote."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.cause = f"{path.name} is {'not as rocviz wrote it' if path.exists() else 'missing'}"
        super().__init__(f"The run is damaged: {self.cause}. Ask for the run again to mend it.")


def cause_of(error: Exception) -> str:
    """The system's words for an error, without its number and its path."""
    return str(getattr(error, "strerror", None) or error)


def patiently(action: Callable[[], T]) -> T:
    """Windows cannot delete or replace a file while a reader has it open, so wait for readers."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while _ON_WINDOWS and time.monotonic() < deadline:
        with suppress(PermissionError):
            return action()
        time.sleep(0.05)
    return action()


def remove(path: Path) -> None:
    patiently(lambda: path.unlink(missing_ok=True))


def tidy(path: Path) -> None:
    """Remove a file that does no harm if it has to stay."""
    with suppress(OSError):
        remove(path)


def is_whole(path: Path) -> bool:
    """Parquet and Arrow files end in their format's name, which a cut file has lost."""
    ending = {".parquet": b"PAR1", ".arrow": b"ARROW1"}[path.suffix]
    with suppress(FileNotFoundError), path.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - len(ending)))
        return file.read() == ending
    return False


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which then takes the place of `path` whole, or not at all."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        patiently(lambda: draft.replace(path))
    finally:
        tidy(draft)


def write_json(path: Path, content: dict[str, Any]) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")


def read_json(path: Path, kind: type[T]) -> T | None:
    """None where there is no such file."""
    try:
        return msgspec.json.decode(patiently(path.read_bytes), type=kind)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise Damage(path) from None


def is_held(lock: Path) -> bool:
    """Whether a living process holds the lock. No process id is involved, so none can mislead."""
    try:
        if not lock.exists():
            return False
        with _PROBING, FileLock(lock, timeout=0):
            return False
    except Timeout:
        return True
    except OSError:  # trying a lock takes write access, without which no run of ours is active
        return False
