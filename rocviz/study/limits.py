"""How much the dashboard's runs may use. Whoever deploys it sets these in the environment."""

import os

from rocviz.core.errors import InputError
from rocviz.study.durations import about
from rocviz.study.queue import living_tickets
from rocviz.study.runs import Visitor


def server_workers() -> int | None:
    """None leaves it to the number of cores."""
    return _whole_number("ROCVIZ_WORKERS", 0) or None


def server_scheduler() -> str | None:
    return os.environ.get("ROCVIZ_SCHEDULER") or None


def check_room_in_queue() -> None:
    if (waiting := len(living_tickets())) >= _whole_number("ROCVIZ_MAX_QUEUE", 12):
        raise InputError(
            f"The queue is full, with {waiting} runs. Open one of those, or try again later."
        )


def check_fit_to_share(visitor: Visitor, cpu_seconds: float) -> None:
    """On a shared server, one visitor's run must not hold the queue for hours."""
    most = _whole_number("ROCVIZ_MAX_RUN_MINUTES", 60)
    if cpu_seconds > 60 * most and not visitor.own_machine:
        raise InputError(
            f"This needs {about(cpu_seconds)} of processor time, and this shared server allows a "
            f"run {most} minutes. Ask for less, or run it with rocviz on your own machine."
        )


def _whole_number(variable: str, default: int) -> int:
    text = os.environ.get(variable, "").strip() or str(default)
    if not text.isdecimal():
        raise InputError(f"{variable} is {text!r}. Set it to a whole number.")
    return int(text)
