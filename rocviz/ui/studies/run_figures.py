"""A run's tables and figures, worked out once for all visitors."""

import time
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import pandas as pd

from rocviz.study.jobs.store import Run
from rocviz.ui.state.cache import Memo, remembered

T = TypeVar("T")

_TABLES, _DERIVED = Memo(12), Memo(64)
REFRESH_SECONDS = 5


def run_table(run: Run[Any], name: str, **equal_to: Hashable) -> pd.DataFrame:
    """`run.table`, shared between visitors: it must not be changed."""
    key = (revision_of(run), name, *sorted(equal_to.items()))
    return _TABLES.get(key, lambda: run.table(name, **equal_to))


def derived(run: Run[Any], key: Hashable, compute: Callable[[], T]) -> T:
    """`compute()`, kept until `run` has more results."""
    return _DERIVED.get((revision_of(run), key), compute)


def revision_of(run: Run[Any]) -> Hashable:
    """A class that watches one run shares a view of it, which is renewed every few seconds."""

    def current() -> Hashable:
        if run.status().active:
            return run.folder, run.manifest.created, "active", time.monotonic() // REFRESH_SECONDS
        return run.revision()

    return remembered(run, "revision", current)
