"""Running fits a few at a time, and only for as long as somebody waits for them.

A thread cannot be stopped, so a long fit runs in a process, which is killed.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from itertools import count
from threading import Lock, Thread, Timer
from typing import Any, Generic, TypeVar

from rocviz.core.errors import InputError
from rocviz.inputs.size_limits import Limit

T = TypeVar("T")

FITS = Limit("ROCVIZ_MAX_FITS", 2, "fits at once", "Wait for the others")
GRACE_SECONDS = 2.0
"""A page stops waiting at every rerun, and is back within this time if it still wants the fit."""
_IDLE_SECONDS = 5


class _Attempt:
    """One try at a call. While it runs in a process, `stop` kills that."""

    def __init__(self, call: Callable[[], Any]) -> None:
        self.call = call
        self.outcome: Future[Any] = Future()
        self._lock, self._stopped = Lock(), False
        self._process: subprocess.Popen[bytes] | None = None

    def stop(self) -> None:
        self.outcome.cancel()
        with self._lock:
            self._stopped = True
        self._kill_if_stopped()

    def run_in(self, process: "subprocess.Popen[bytes]") -> Any:
        assert process.stdin and process.stdout
        self._process = process
        self._kill_if_stopped()
        try:
            pickle.dump(self.call, process.stdin, pickle.HIGHEST_PROTOCOL)
            process.stdin.flush()
            result, error = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            process.kill()
            process.wait()
            raise InputError(
                "The fit was killed, perhaps for lack of memory. Use fewer rows or columns."
            ) from None
        finally:
            with self._lock:
                self._process = None
        if error is not None:
            raise error
        return result

    def _kill_if_stopped(self) -> None:
        with self._lock:
            if self._stopped and self._process:
                self._process.kill()
                self._process.wait()


class Workers:
    """As many threads as `FITS` allows. With `processes`, each hands its calls to a process."""

    def __init__(self, *, processes: bool) -> None:
        self._processes = processes
        self._queue: queue.PriorityQueue[tuple[int, int, _Attempt]] = queue.PriorityQueue()
        self._arrivals = count()
        self._lock, self._threads = Lock(), 0

    def submit(self, call: Callable[[], Any], place: int) -> _Attempt:
        """Low places go first, so one visitor's first fit does not wait for another's last."""
        with self._lock:
            if self._threads < FITS.value:
                self._threads += 1
                Thread(target=self._work, name="rocviz-fit", daemon=True).start()
        self._queue.put((place, next(self._arrivals), attempt := _Attempt(call)))
        return attempt

    def _work(self) -> None:
        process = None
        while True:
            try:
                process = self._run(self._queue.get(timeout=_IDLE_SECONDS)[-1], process)
            except queue.Empty:  # an idle process would hold on to the last table's memory
                _dismiss(process)
                process = None

    def _run(
        self, attempt: _Attempt, process: "subprocess.Popen[bytes] | None"
    ) -> "subprocess.Popen[bytes] | None":
        if not attempt.outcome.set_running_or_notify_cancel():
            return process
        try:
            if self._processes and (process is None or process.poll() is not None):
                _dismiss(process)
                process = _hire()
            attempt.outcome.set_result(attempt.run_in(process) if process else attempt.call())
        except Exception as error:
            attempt.outcome.set_exception(error)
        return process


class Job(Generic[T]):
    """A call that is made once for all who want it, and given up when nobody does."""

    def __init__(self, call: Callable[[], T], workers: Workers) -> None:
        self._call, self._workers = call, workers
        self._lock = Lock()
        self._attempt: _Attempt | None = None
        self._waiters = self._departures = 0

    @contextmanager
    def wanted(self, place: int = 0) -> Iterator["Future[T]"]:
        with self._lock:
            attempt = self._attempt
            if attempt is None or (attempt.outcome.done() and attempt.outcome.exception()):
                attempt = self._attempt = self._workers.submit(self._call, place)
            self._waiters += 1
        try:
            yield attempt.outcome
        finally:
            with self._lock:
                self._waiters -= 1
                self._departures += 1
                if not attempt.outcome.done():
                    timer = Timer(GRACE_SECONDS, self._give_up, [attempt, self._departures])
                    timer.daemon = True
                    timer.start()

    def result(self) -> T:
        with self.wanted() as outcome:
            return outcome.result()

    def _give_up(self, attempt: _Attempt, departures: int) -> None:
        with self._lock:
            if self._waiters or departures != self._departures or attempt.outcome.done():
                return
            self._attempt = None
        attempt.stop()


def _hire() -> "subprocess.Popen[bytes]":
    """Not by `multiprocessing`, whose children would first run the dashboard's main script."""
    command = [sys.executable, "-P", "-m", __name__]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)


def _dismiss(process: "subprocess.Popen[bytes] | None") -> None:
    if process:
        with suppress(BrokenPipeError), process:
            process.kill()


def _serve() -> None:
    """A worker process: calls come in on stdin, and their outcomes go out on stdout."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    outcomes = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not get among the outcomes

    def answer(call: Callable[[], Any]) -> None:
        outcome: tuple[Any, Exception | None]
        try:
            outcome = (call(), None)
        except Exception as error:
            outcome = (None, error)
        try:
            pickle.dump(outcome, outcomes, pickle.HIGHEST_PROTOCOL)
            outcomes.flush()
        except Exception:  # half an answer would leave the server waiting for the rest
            os._exit(1)

    # This thread only reads, so it sees at once when the server has gone.
    with suppress(EOFError):
        while True:
            Thread(target=answer, args=[pickle.load(sys.stdin.buffer)], daemon=True).start()
    os._exit(0)


if __name__ == "__main__":
    _serve()
