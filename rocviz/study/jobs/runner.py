"""Works through the units that a run still lacks."""

from __future__ import annotations

import signal
import sqlite3
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any

from rocviz.core.errors import InputError
from rocviz.study.jobs.files import cause_of
from rocviz.study.jobs.ledger import LedgerWriter
from rocviz.study.jobs.pieces import UnitResult, reason_for
from rocviz.study.jobs.pools import STOP_SIGNALS, Pool
from rocviz.study.jobs.store import Run
from rocviz.study.plan import UPLOAD

if TYPE_CHECKING:
    from rocviz.data.dataset import Dataset

POLL_SECONDS = 0.2
_REPORT_SECONDS = 1.0

Progress = Callable[[int, int, float | None], None]
"""Units done, units in all, and seconds left once that can be told."""


class Stop:
    """The signal that asked this process to stop, if any has."""

    signal: int | None = None


@contextmanager
def stopping_on_signals() -> Iterator[Stop]:
    """Let Ctrl-C and SIGTERM end a run between two writes, with its workers."""
    stop = Stop()
    in_main_thread = threading.current_thread() is threading.main_thread()
    handlers = {
        number: signal.signal(number, lambda received, _: setattr(stop, "signal", received))
        for number in (STOP_SIGNALS if in_main_thread else ())
    }
    try:
        yield stop
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def execute(
    run: Run[Any], pool: Pool, *, stop: Stop | None = None, progress: Progress | None = None
) -> None:
    """Finish `run`, unless it is cancelled or stopped. Units that failed before are tried again."""
    if (status := run.status()).state == "finished" and not status.failures:
        return
    run.check_can_go_on()
    try:
        with run.claim():
            if run.status().state == "finished":
                return
            with run.ledger.writing() as ledger, closing(pool):
                complete = _Session(run, pool, ledger, stop or Stop(), progress).work()
            if complete:
                run.finish()
    except (OSError, sqlite3.Error) as error:
        raise InputError(
            f"The run was interrupted: {cause_of(error)}. What it had finished is kept. "
            "Put that right, and resume it."
        ) from error


class _Session:
    """One stretch of work on a run."""

    def __init__(
        self, run: Run[Any], pool: Pool, ledger: LedgerWriter, stop: Stop, progress: Progress | None
    ) -> None:
        self.run, self.pool, self.ledger = run, pool, ledger
        self.stop, self.progress = stop, progress
        self.units = run.study.units()
        self.waiting = deque(sorted(set(range(len(self.units))) - run.ledger.positions()))
        self.done = len(self.units) - len(self.waiting)
        self.upload = run.upload()
        self.datasets: dict[str, Dataset | str] = {}
        self.clock = _Clock(
            {n: run.study.seconds(self.units[n], self.upload) for n in self.waiting}
        )

    def work(self) -> bool:
        """Whether every unit has ended."""
        self.pool.open(len(self.waiting))
        ended: list[tuple[int, UnitResult]] = []
        reported = -_REPORT_SECONDS
        while True:
            stopping = self.stop.signal is not None or self.run.should_stop()
            if stopping:  # the signal may have reached a worker too, which is no fault of its unit
                ended = [(number, outcome) for number, outcome in ended if outcome.error is None]
            else:  # workers get their next units before the last ones are written
                ended += self._hand_out()
            self.ledger.record(ended)
            self.clock.count(ended)
            self.done += len(ended)
            complete = self.done == len(self.units)
            if stopping or complete or time.monotonic() - reported >= _REPORT_SECONDS:
                reported = time.monotonic()
                self._report()
            if stopping or complete:
                return complete
            ended = self.pool.collect(POLL_SECONDS)

    def _hand_out(self) -> list[tuple[int, UnitResult]]:
        """Fill the pool. Returns the units whose data cannot be had."""
        failed = []
        while self.waiting and self.pool.has_room():
            number = self.waiting.popleft()
            unit = self.units[number]
            dataset = self._dataset(unit.dataset)
            if isinstance(dataset, str):
                failed.append((number, UnitResult(error=dataset)))
            else:
                self.pool.submit(number, self.run.study, unit, dataset)
        return failed

    def _dataset(self, name: str) -> Dataset | str:
        """The data set, or why it cannot be had."""
        from rocviz.data.catalog import load

        if name == UPLOAD and self.upload is not None:
            return self.upload
        if name not in self.datasets:
            try:
                self.datasets[name] = load(name)
            except (InputError, OSError) as error:
                self.datasets[name] = reason_for(error)
        return self.datasets[name]

    def _report(self) -> None:
        seconds_left = self.clock.seconds_left()
        self.run.announce(seconds_left=seconds_left)
        if self.progress:
            self.progress(self.done, len(self.units), seconds_left)


class _Clock:
    """Time left: the guessed cost of the remaining units, at the pace seen so far."""

    def __init__(self, guesses: dict[int, float]) -> None:
        self.guesses = guesses
        self.remaining = sum(guesses.values())
        self.covered = 0.0
        self.started: float | None = None

    def count(self, ended: list[tuple[int, UnitResult]]) -> None:
        for number, outcome in ended:
            self.remaining -= self.guesses[number]
            if outcome.error is None:
                self.covered += self.guesses[number]
                # The wait for the workers to start says nothing of the pace.
                self.started = self.started or time.monotonic() - outcome.cpu_seconds

    def seconds_left(self) -> float | None:
        if self.started is None or not self.covered:
            return None
        return max(0.0, self.remaining) * (time.monotonic() - self.started) / self.covered
