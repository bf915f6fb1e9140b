"""A run's progress, on standard error."""

import sys
import time

from rocviz.study.jobs.durations import about

_LOG_SECONDS = 15


class ProgressLine:
    """One line that is redrawn on a terminal, and a new line now and then in a log."""

    def __init__(self) -> None:
        self._logged = time.monotonic()

    def __call__(self, done: int, total: int, seconds_left: float | None) -> None:
        line = f"{done:,} of {total:,} units"
        if seconds_left:
            line += f", {about(seconds_left)} left"
        if sys.stderr.isatty():
            print(f"\r\x1b[K{line if done < total else ''}", end="", file=sys.stderr, flush=True)
        elif time.monotonic() - self._logged >= _LOG_SECONDS:
            self._logged = time.monotonic()
            print(line, file=sys.stderr, flush=True)
