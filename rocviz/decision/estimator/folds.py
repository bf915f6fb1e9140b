"""Which rows each fit learns from and scores, for any of scikit-learn's ways to say so."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.model_selection import (
    GroupShuffleSplit,
    StratifiedGroupKFold,
    StratifiedKFold,
    StratifiedShuffleSplit,
    check_cv,
)

from rocviz.core.arrays import Ints
from rocviz.core.errors import InputError


def folds_of(cv: Any, X: Any, y: Any, groups: Any, random_state: Any) -> list[tuple[Ints, Ints]]:
    """The training rows and the held-out rows of each fold."""
    splitter, rows = _splitter(cv, y, groups is not None, random_state), np.arange(len(y))
    folds = [(rows[train], rows[held]) for train, held in splitter.split(X, y, groups)]
    if not folds:
        raise InputError("cv gives no folds. Pass a splitter or a list, not a used-up generator.")
    for number, (train, held) in enumerate(folds, 1):
        if len(np.unique(y[train])) < 2:
            raise InputError(
                f"The training rows of fold {number} hold only one class. "
                "Use fewer folds, or add rows of the rarer class."
            )
        if np.isin(held, train).any():
            raise InputError(
                f"Fold {number} scores rows that it trains on, which would flatter the models. "
                "Use a splitter that holds rows out."
            )
    return folds


def _splitter(cv: Any, y: Any, grouped: bool, random_state: Any) -> Any:
    if cv is None or isinstance(cv, Integral):
        # Shuffled, because tables often come sorted.
        kind = StratifiedGroupKFold if grouped else StratifiedKFold
        rarer = int(np.unique(y, return_counts=True)[1].min())
        folds = min(5 if cv is None else int(cv), max(rarer, 2))
        return kind(folds, shuffle=True, random_state=random_state)
    if isinstance(cv, Real):
        kind = GroupShuffleSplit if grouped else StratifiedShuffleSplit
        return kind(1, test_size=cv, random_state=random_state)
    return check_cv(cv, y, classifier=True)
