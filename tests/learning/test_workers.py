import os
import time
from contextlib import ExitStack
from functools import partial
from threading import Event

import psutil
import pytest

from rocviz.core.errors import InputError
from rocviz.learning import workers
from rocviz.learning.workers import Job, Workers


@pytest.fixture
def one_process(monkeypatch):
    monkeypatch.setenv("ROCVIZ_MAX_FITS", "1")
    monkeypatch.setattr(workers, "GRACE_SECONDS", 0.05)
    return Workers(processes=True)


def test_a_fit_that_nobody_waits_for_is_killed_and_makes_room(one_process):
    first = Job(os.getpid, one_process).result()
    with Job(partial(time.sleep, 600), one_process).wanted() as outcome:
        while not outcome.running():
            time.sleep(0.01)
    assert Job(os.getpid, one_process).result() != first
    assert not psutil.pid_exists(first)


def test_a_fit_goes_on_while_anybody_waits(one_process):
    job = Job(partial(time.sleep, 0.3), one_process)
    with job.wanted() as kept:
        with job.wanted() as left:
            assert left is kept
        assert kept.result() is None


def test_errors_and_deaths_reach_the_waiter_and_spare_the_next_fit(one_process):
    with pytest.raises(ValueError, match="invalid literal"):
        Job(partial(int, "x"), one_process).result()
    with pytest.raises(InputError, match="killed"):
        Job(partial(os._exit, 1), one_process).result()
    assert Job(partial(print, "noise", flush=True), one_process).result() is None


def test_only_so_many_run_at_once_and_an_abandoned_one_never_starts(monkeypatch):
    monkeypatch.setattr(workers, "GRACE_SECONDS", 0.05)
    threads, release = Workers(processes=False), Event()
    late = Job(lambda: "done", threads)
    with ExitStack() as waiting:
        waiting.callback(release.set)
        for _ in range(workers.FITS.value):
            waiting.enter_context(Job(release.wait, threads).wanted())
        with late.wanted() as outcome:
            ended = Event()
            outcome.add_done_callback(lambda _: ended.set())
        assert ended.wait(30) and outcome.cancelled()
    assert late.result() == "done"
