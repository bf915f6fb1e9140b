"""Errors in a caller's code, which runs on a worker where nobody sees a traceback."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from rocviz.core.errors import InputError


@contextmanager
def blaming(culprit: str, hint: str = "") -> Iterator[None]:
    """Name the `culprit`, and the line that it had reached when the error was raised."""
    try:
        yield
    except Exception as error:
        # The first two frames are this function's, and that of the block which it guards.
        frames = traceback.extract_tb(error.__traceback__)[2:3]
        place = "".join(f" in {frame.name}, at line {frame.lineno}" for frame in frames)
        message = str(error).strip().removesuffix(".")
        raise InputError(
            f"{culprit} raised {type(error).__name__}{place}: {message}. {hint}".strip()
        ) from error
