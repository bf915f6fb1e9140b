"""Files that other processes read while they are written, and locks that die with their holder."""

import json
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

_PROBING = threading.Lock()
"""Two threads that probed one lock together would take each other for its holder."""


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which then takes the place of `path` whole, or not at all."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_json(path: Path, content: dict[str, Any]) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")


def read_json(path: Path) -> dict[str, Any] | None:
    try:
        content: dict[str, Any] = json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    return content


def is_held(lock: Path) -> bool:
    """Whether a living process holds the lock. No process id is involved, so none can mislead."""
    if not lock.exists():
        return False
    try:
        with _PROBING, FileLock(lock, timeout=0):
            return False
    except Timeout:
        return True
