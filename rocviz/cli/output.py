"""Printing a command's answer."""

import io
import os
import shutil
import sys
from collections.abc import Callable


def show(text: Callable[[int | None], str]) -> None:
    """`text` is told the width to wrap to, which is None unless a person is reading."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    width = min(shutil.get_terminal_size().columns, 100) if sys.stdout.isatty() else None
    try:
        print(text(width), flush=True)
    except BrokenPipeError:  # which must not turn a failed check into an exit with 0
        stop_writing()


def stop_writing() -> None:
    """For when the reader, such as `head`, has had enough."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
