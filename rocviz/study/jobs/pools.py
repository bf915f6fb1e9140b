"""Where units are computed: what a pool does, and the pool of this machine's processes."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from types import ModuleType
from typing import TYPE_CHECKING

from rocviz.study.jobs.pieces import UnitResult, perform
from rocviz.study.plan import Study, Unit

if TYPE_CHECKING:
    from rocviz.data.dataset import Dataset

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_MOST_WORKERS_UNASKED = 8
_HIDING = threading.Lock()


class Pool(ABC):
    """Takes units, each under a number of the caller's, and gives back their outcomes."""

    @abstractmethod
    def open(self, units: int) -> None:
        """Get ready for this many units."""

    @abstractmethod
    def close(self) -> None:
        """Abandon the units in flight."""

    @abstractmethod
    def has_room(self) -> bool: ...

    @abstractmethod
    def submit(self, number: int, study: Study, unit: Unit, dataset: Dataset) -> None: ...

    @abstractmethod
    def collect(self, timeout: float) -> list[tuple[int, UnitResult]]:
        """The units that have ended, waiting up to `timeout` seconds for the first."""


class LocalPool(Pool):
    """Worker processes that end with this one.

    Each has one unit at a time, so a worker that the system kills fails that unit and no other.
    The standard library's pools either break or hang when that happens.
    """

    def __init__(self, workers: int | None = None) -> None:
        self._size = workers or default_workers()
        self._processes: dict[Connection, multiprocessing.process.BaseProcess] = {}
        self._busy: dict[Connection, int] = {}

    def open(self, units: int) -> None:
        for _ in range(min(self._size, units)):
            self._hire()

    def close(self) -> None:
        for pipe in list(self._processes):
            self._dismiss(pipe)
        self._busy.clear()

    def has_room(self) -> bool:
        return len(self._busy) < len(self._processes)

    def submit(self, number: int, study: Study, unit: Unit, dataset: Dataset) -> None:
        pipe = next(pipe for pipe in self._processes if pipe not in self._busy)
        self._busy[pipe] = number
        with suppress(ConnectionError):  # `collect` finds that the worker has gone
            pipe.send((study, unit, dataset))

    def collect(self, timeout: float) -> list[tuple[int, UnitResult]]:
        ready = wait(list(self._busy), timeout)
        return [
            (self._busy.pop(pipe), self._outcome(pipe))
            for pipe in list(self._busy)
            if pipe in ready
        ]

    def _outcome(self, pipe: Connection) -> UnitResult:
        try:
            outcome: UnitResult = pipe.recv()
        except (EOFError, OSError):
            (process := self._processes[pipe]).join(timeout=5)
            self._dismiss(pipe)
            self._hire()
            if (process.exitcode or 0) > 0:
                return UnitResult(error=f"Its worker ended with exit code {process.exitcode}.")
            return UnitResult(error="Its worker was killed, perhaps for lack of memory.")
        return outcome

    def _hire(self) -> None:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_work, args=(theirs,), daemon=True)
        with _main_module_hidden():
            process.start()
        theirs.close()
        self._processes[ours] = process

    def _dismiss(self, pipe: Connection) -> None:
        process = self._processes.pop(pipe)
        process.kill()
        process.join()
        pipe.close()


@contextmanager
def _main_module_hidden() -> Iterator[None]:
    """A spawned process begins by running the caller's script, which would start the study anew.

    Workers need nothing from that script: what it defines reaches them pickled whole.
    """
    with _HIDING:
        main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            yield
        finally:
            sys.modules["__main__"] = main


def default_workers() -> int:
    """One for each core that this process may use, a container's quota included."""
    from joblib import cpu_count

    return min(int(cpu_count()), _MOST_WORKERS_UNASKED)


def _work(pipe: Connection) -> None:
    for stop in STOP_SIGNALS:  # the runner decides what a signal to the whole group means
        signal.signal(stop, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    gc.set_threshold(50_000)  # frequent collections walk all that scikit-learn has imported
    with suppress(EOFError, OSError):
        while True:
            pipe.send(perform(*pipe.recv()))


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
