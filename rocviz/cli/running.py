"""What the studies' commands share: their data, their workers, their folder and their progress."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rocviz.core.errors import InputError
from rocviz.data.catalog import entry_named
from rocviz.data.dataset import Dataset
from rocviz.study.jobs.cluster import pool_for
from rocviz.study.jobs.progress import ProgressLine
from rocviz.study.jobs.runner import execute, stopping_on_signals
from rocviz.study.jobs.runs import run_for
from rocviz.study.jobs.store import Run, S
from rocviz.study.plan import UPLOAD


def add_run_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("data").add_argument
    add(
        "--dataset",
        metavar="NAME",
        action="append",
        help="a data set from `rocviz data list`; repeat for more",
    )
    add("--file", metavar="FILE", help="your own table of features; the run keeps a copy of it")
    add("--label", metavar="COL", help="that table's column of true classes (default: guessed)")
    add("--positive", metavar="VALUE", help="the label of the class to flag (default: guessed)")
    add = parser.add_argument_group("running").add_argument
    add("--workers", metavar="N", type=_count, help="local processes (default: one for each core)")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler's workers instead")
    add(
        "--out",
        metavar="DIR",
        type=Path,
        help="the run's folder (default: where the dashboard finds it); the same command resumes",
    )


def chosen_data(
    arguments: Namespace, default: Sequence[str]
) -> tuple[tuple[str, ...], Dataset | None]:
    """The names of the data sets, and the user's table if it is among them."""
    names = tuple(dict.fromkeys(entry_named(name).name for name in arguments.dataset or ()))
    if arguments.file is not None:
        return (*names, UPLOAD), _own_table(arguments)
    if arguments.label is not None or arguments.positive is not None:
        raise InputError("--label and --positive describe your own table. Name it with --file.")
    return names or tuple(default), None


def finished_run(study: S, arguments: Namespace, upload: Dataset | None = None) -> Run[S]:
    """Start the run or resume it, and stay until it is finished."""
    if arguments.workers and arguments.scheduler:
        raise InputError("A scheduler has its own workers. Give --workers or --scheduler.")
    run = run_for(study, upload, folder=arguments.out)
    work_on(run, arguments)
    return run


def work_on(run: Run[Any], arguments: Namespace) -> None:
    """Finish `run`, or exit as a stopped program does."""
    status = run.status()
    if status.state == "damaged":
        _say(f"The stored run is damaged: {status.reason}. What was lost is computed again.")
    if status.resumable:
        verb = "Resuming" if status.done else "Running"
        _say(f"{verb} {run.manifest.description}, in {run.folder}")
    with stopping_on_signals() as stop:
        pool = pool_for(arguments.workers, arguments.scheduler)
        execute(run, pool, stop=stop, progress=ProgressLine())
    status = run.status()
    if status.state != "finished":
        _say(f"\nStopped after {status.done:,} of {status.total:,} units. This command resumes it.")
        sys.exit(128 + stop.signal if stop.signal else 1)
    for failure in status.failures:
        _say(f"{run.title_of(failure.dataset)}, {failure.units:,} failed: {failure.reason}")
    _say(f"Finished {status.total - status.failed:,} of {status.total:,} units, in {run.folder}")


def exit_code(*stages: Run[Any]) -> int:
    """1 if any stage has nothing to show."""
    statuses = [stage.status() for stage in stages]
    return int(any(status.failed == status.total for status in statuses))


def _own_table(arguments: Namespace) -> Dataset:
    from rocviz.cli.inputs import answered_by_flags, read_file
    from rocviz.inputs.roles.features import understand_features
    from rocviz.inputs.roles.roles import Choices, Roles

    choices = Choices(label=arguments.label, positive=arguments.positive)
    with answered_by_flags():
        dataset, account = understand_features(Roles(read_file(arguments.file), choices))
    for line in (account.summary, *account.notes, *account.hints):
        _say(line)
    return dataset


def _count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 512:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1 to 512")
    return int(text)


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
