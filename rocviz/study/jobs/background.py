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
from rocviz.study.jobs.files import Damage, cause_of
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
        stages = stages_to_start(run)
        for stage in stages:
            stage.check_can_go_on()
        if stages:
            check_room_in_queue()
            server_workers()
        for stage in stages:
            _launch(stage)


def stages_to_start(run: Run[Any]) -> list[Run[Any]]:
    stages = (run, *run.second_stages())
    return [stage for stage in stages if stage.status().resumable and not stage.study.obstacle()]


def _apart_from_server() -> dict[str, Any]:
    """Options for a process that neither the server's Ctrl-C nor its closing terminal can reach."""
    if sys.platform == "win32":
        # A hidden console of its own, which workers share. With none, each would open a window.
        apart = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        return {"creationflags": apart | subprocess.BELOW_NORMAL_PRIORITY_CLASS}
    # A session of its own would get a full share of the processor under Linux, however nice.
    return {"process_group": 0}


def _launch(run: Run[Any]) -> None:
    process = subprocess.Popen(
        [sys.executable, "-P", "-X", "utf8", "-m", __name__, str(run.folder)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        encoding="utf-8",
        errors="replace",
        **_apart_from_server(),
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
            damaged = error.path.name if isinstance(error, Damage) else None
            run.announce(reason=reason_for(error), damaged=damaged)


if __name__ == "__main__":
    try:
        _serve(Run(Path(sys.argv[1])))
    except InputError as problem:
        _answer(str(problem))
    except OSError as problem:
        _answer(f"{cause_of(problem)}. Set ROCVIZ_HOME to a folder that rocviz can write to.")
