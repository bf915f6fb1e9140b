"""A run as a process of its own, which outlives the tab and the server that started it."""

import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any

from rocviz.core.errors import InputError
from rocviz.study.jobs.cluster import pool_for
from rocviz.study.jobs.pieces import reason_for
from rocviz.study.jobs.queue import ticket
from rocviz.study.jobs.quotas import check_room_in_queue, server_scheduler, server_workers
from rocviz.study.jobs.runner import execute, stopping_on_signals
from rocviz.study.jobs.store import Run

_STARTING = threading.Lock()
_WAIT_SECONDS = 0.5
_NICENESS = 10


def start(run: Run[Any]) -> None:
    """Queue whatever `run` and its second stages lack. It shows as active once this returns."""
    with _STARTING:
        stages = [stage for stage in (run, *run.second_stages()) if stage.status().resumable]
        for stage in stages:
            stage.manifest.check_versions()
        if stages:
            check_room_in_queue()
            server_workers()
        for stage in stages:
            _launch(stage)


def _launch(run: Run[Any]) -> None:
    # A group of its own is out of reach of the server's Ctrl-C. A session of its own would
    # get a full share of the processor under Linux, whatever its niceness.
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, str(run.folder)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        process_group=0,
    )
    assert process.stdout is not None
    with process.stdout:
        answer = process.stdout.readline().strip()
    threading.Thread(target=process.wait, daemon=True).start()
    if answer != "queued":
        raise InputError(f"The run could not start. {answer or 'Its process ended at once.'}")


def _answer(text: str) -> None:
    """One line to the server, which may be gone before there is another."""
    print(text, flush=True)
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _serve(run: Run[Any]) -> None:
    with stopping_on_signals() as stop, run.claim(), ticket() as place:
        ahead = place.runs_ahead()
        run.announce(ahead=ahead)
        _answer("queued")
        if sys.platform != "win32":
            os.nice(_NICENESS)
            signal.signal(signal.SIGHUP, signal.SIG_IGN)
        while ahead:
            time.sleep(_WAIT_SECONDS)
            if stop.signal or run.should_stop():
                return
            if ahead != (ahead := place.runs_ahead()):
                run.announce(ahead=ahead)
        try:
            execute(run, pool_for(server_workers(), server_scheduler()), stop=stop)
        except Exception as error:  # the page is the only place where anyone will look
            run.announce(reason=reason_for(error))


if __name__ == "__main__":
    try:
        _serve(Run(Path(sys.argv[1])))
    except (InputError, OSError) as problem:
        _answer(reason_for(problem))
