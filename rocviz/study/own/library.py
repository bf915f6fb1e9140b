"""The selection study, run from Python."""

import os
import sys
import warnings
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from numbers import Integral
from pathlib import Path
from typing import Any

import pandas as pd

from rocviz.core.errors import InputError
from rocviz.data.catalog import names_in
from rocviz.study.jobs.cluster import pool_for
from rocviz.study.jobs.progress import ProgressLine
from rocviz.study.jobs.runner import execute
from rocviz.study.jobs.runs import run_for
from rocviz.study.jobs.status import Status
from rocviz.study.jobs.store import Run
from rocviz.study.own.arguments import numbers, several, study_of, table_of
from rocviz.study.own.study import OwnMethodsStudy
from rocviz.study.plan import UPLOAD
from rocviz.study.selection.study import SelectionStudy

Numbers = float | Iterable[float]
Names = str | Iterable[str]

_FAILURES_TO_GIVE_UP = 10


def run_study(
    datasets: Names | None = None,
    models: Any = None,
    selectors: Any = None,
    *,
    table: tuple[Any, Any] | None = None,
    positive: object = None,
    encode: bool = True,
    repeats: int = SelectionStudy.repeats,
    splits: Names = SelectionStudy.splits,
    shifts: Names = SelectionStudy.shifts,
    prior_ratios: Numbers = SelectionStudy.prior_ratios,
    costs_fn: Numbers = SelectionStudy.costs_fn,
    mismatches: Numbers = SelectionStudy.mismatches,
    seed: int = SelectionStudy.seed,
    workers: int | None = None,
    scheduler: Any = None,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
) -> pd.DataFrame:
    """Run the selection study, with your own models and selectors if you like.

    Your code may be defined anywhere, such as in a notebook. It is sent to the workers and is not
    stored. The run's results are, and the Study page lists them.

    Parameters
    ----------
    datasets : name or names, optional
        From `rocviz data list`. Without these or a `table`, the paper's 15 UCI sets.
    models : mapping or list, optional
        Unfitted classifiers by name, or built-in names: `["lr", {"mine": estimator}]`. Each needs
        `predict_proba` or `decision_function`. The default is the paper's three.
    selectors : mapping or list, optional
        Functions by name, or built-in names. Yours run beside all the built-in ones, unless you
        name some of those. The oracle is always included.

        A function gets the validation rows' `labels` (a Boolean array) and `scores` (a DataFrame
        with a column for each model). It also gets whichever of `prior`, `cost_fn`, `cost_fp`,
        `metric` and `seed` it has a parameter for. It returns `(model, threshold)`, to flag
        scores of that or more; a `Rule`, `Pick` or `Decision`; a function from such a DataFrame to
        flags; or True or False, to flag everybody or nobody. A mismatch divides its `cost_fn`.
    table : (features, labels), optional
        Your own data, with no gaps. The run keeps a copy, and the results call it "upload".
    positive : optional
        That table's positive label. Needed unless it is 1, true, yes or positive.
    encode : bool
        Your models get an array, one-hot encoded and standardised, as the built-in ones do. With
        False they get the DataFrame as it is.
    repeats, splits, shifts, prior_ratios, costs_fn, mismatches, seed
        The factors of `rocviz study`. All but the first and the last take one value or several.
    workers : int, optional
        Local processes. The default is one for each core.
    scheduler : str or distributed.Client, optional
        A Dask cluster to use in their place.
    out : path, optional
        The run's folder. The default is in rocviz's home, where the Study page finds it.
    resume : bool
        Your code may read files that have changed, so each call computes its results anew. With
        True, it keeps what an earlier call with the same settings and the same code has finished.

    Returns
    -------
    DataFrame
        A row for each pick, with its `regret`. `attrs["folder"]` is the run's folder, which has
        the other tables. Units that fail are left out, with a warning.

    Raises
    ------
    InputError
        For bad arguments, or if the study fails on every data set.

    Examples
    --------
    >>> import rocviz
    >>> from sklearn.naive_bayes import GaussianNB
    >>> def by_cost(labels, scores, cost_fn, cost_fp):
    ...     return "bayes", cost_fp / (cost_fn + cost_fp)
    >>> results = rocviz.run_study(
    ...     "heart-disease", {"bayes": GaussianNB()}, ["rocch", {"by cost": by_cost}], repeats=2
    ... )
    >>> sorted(set(results["selector"]))
    ['by cost', 'oracle', 'rocch']
    """
    _check_counts(repeats, seed, workers, scheduler)
    names = () if datasets is None else several(datasets)
    if not all(isinstance(name, str) for name in names) or (table is not None and len(table) != 2):
        raise InputError("Give datasets as names, and your own data as table=(features, labels).")
    upload = None if table is None else table_of(*table, positive)
    if upload is not None:
        names += (UPLOAD,)
    elif datasets is None:
        names = tuple(names_in("uci"))
    study = study_of(
        models,
        selectors,
        encode,
        datasets=names,
        repeats=int(repeats),
        splits=several(splits),
        shifts=several(shifts),
        prior_ratios=numbers("prior ratio", prior_ratios),
        costs_fn=numbers("FN cost", costs_fn),
        mismatches=numbers("mismatch", mismatches),
        seed=int(seed),
    )
    run = run_for(study, upload, folder=None if out is None else Path(out))
    try:
        with run.afresh() if isinstance(study, OwnMethodsStudy) and not resume else nullcontext():
            _finish(run, workers, scheduler)
    except InputError:
        if out is None:
            _discard_if_empty(run)
        raise
    results = run.table("results")
    # As categories, names would give `groupby` and `unique` an order that nobody chose.
    results = results.astype(dict.fromkeys(results.select_dtypes("category").columns, str))
    results.attrs["folder"] = str(run.folder)
    return results


def _check_counts(repeats: object, seed: object, workers: int | None, scheduler: Any) -> None:
    for name, count in {"repeats": repeats, "seed": seed, "workers": workers or 0}.items():
        if not isinstance(count, Integral):
            raise InputError(f"{name} is {count!r}. Use a whole number.")
    if workers is not None and workers < 1:
        raise InputError(f"workers is {workers}. Use 1 or more, or None for one on each core.")
    if workers and scheduler:
        raise InputError("A scheduler has its own workers. Give workers or scheduler.")
    if scheduler and not (isinstance(scheduler, str) or hasattr(scheduler, "submit")):
        raise InputError("The scheduler must be an address, or a distributed.Client.")


def _finish(run: Run[Any], workers: int | None, scheduler: Any) -> None:
    line, hopeless = ProgressLine(), False

    def watch(done: int, total: int, seconds_left: float | None) -> None:
        nonlocal hopeless
        line(done, total, seconds_left)
        if hopeless := hopeless or _fails_everywhere(run, run.status()):
            run.cancel()

    try:
        execute(run, pool_for(workers, scheduler), progress=watch)
    except KeyboardInterrupt:
        print("Stopped. To carry on from here, call it again with resume=True.", file=sys.stderr)
        raise
    status = run.status()
    reasons = [f"{run.title_of(each.dataset)}: {each.reason}" for each in status.failures]
    if _fails_everywhere(run, status):
        raise InputError(f"The study failed on every data set. On {reasons[0]}")
    if status.state != "finished":
        raise InputError(
            f"The run was cancelled after {status.done:,} of {status.total:,} units. "
            "To carry on from there, call it again with resume=True."
        )
    if reasons:
        lost = f"{status.failed:,} of {status.total:,} units failed, and are not in the results."
        warnings.warn("\n".join([lost, *reasons[:5]]), RuntimeWarning, stacklevel=3)


def _discard_if_empty(run: Run[Any]) -> None:
    """A mistake leaves nothing in the Study page's list."""
    status = run.status()
    # A run that cannot be read has a reason, and may hold results.
    empty = not (status.active or status.succeeded or status.reason)
    if empty and run.keepers.marks() == {None}:
        with suppress(OSError):
            run.delete()


def _fails_everywhere(run: Run[Any], status: Status) -> bool:
    """A slip in the caller's code should show at once, not at the end of a long run."""
    failing = {failure.dataset for failure in status.failures}
    enough = status.failed >= min(status.total, _FAILURES_TO_GIVE_UP)
    return enough and not status.succeeded and failing == set(run.study.datasets)
