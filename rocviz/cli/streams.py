"""Standard output and error that never stop a command, whatever reads them."""

import errno
import io
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

_READER_HAS_GONE = (errno.EPIPE, errno.EINVAL)
"""Windows gives the second."""


@contextmanager
def forgiving_streams() -> Iterator[None]:
    """A reader such as `head` may leave early. The command still ends its work, and says how."""
    out, err = _Forgiving(sys.stdout), _Forgiving(sys.stderr)
    with redirect_stdout(out), redirect_stderr(err):
        try:
            yield
        finally:
            out.flush()


def prose_width() -> int | None:
    """What to wrap to, if a person is reading."""
    return min(shutil.get_terminal_size().columns, 100) if sys.stdout.isatty() else None


class _Forgiving:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        if isinstance(stream, io.TextIOWrapper):
            # Redirected on Windows, it would have a code page that lacks many of our characters.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")

    def write(self, text: str) -> int:
        with self._even_unread():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._even_unread():
            self._stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    @contextmanager
    def _even_unread(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if error.errno not in _READER_HAS_GONE:
                raise
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
