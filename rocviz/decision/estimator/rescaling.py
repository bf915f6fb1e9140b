"""Putting held-out scores on the scale of the refitted model, whose scores the rule will read.

A fixed penalty weighs less against more rows, so a penalised model's scores spread out when it is
refitted. A threshold that was set on the folds' scores would then flag other cases than it did.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, logit

from rocviz.core.arrays import Floats, Ints

_PROBE_ROWS = 120
_CLEARLY = 2.0
"""The standard errors by which the spread must grow, over the folds."""


def probe_rows(rows: int) -> Ints:
    """Some rows for every fit to score, so that their scales can be compared."""
    return np.sort(np.random.default_rng(0).choice(rows, min(rows, _PROBE_ROWS), replace=False))


def rescaled(scores: Floats, pairs: Sequence[tuple[Floats, Floats]], *, chances: bool) -> Floats:
    """`scores` in the same order, stretched as the refit clearly stretches them.

    Each of `pairs` holds a fold's scores and the refit's, for rows that both were fitted on.
    `chances` are stretched as log-odds. Those that reach 0 or 1 are votes, which keep their scale.
    """
    linked = [logit(pair) if chances else np.array(pair) for pair in pairs]
    if not all(pair.size and np.isfinite(pair).all() and pair.std(1).all() for pair in linked):
        return scores
    growth = np.log([refit.std() / fold.std() for fold, refit in linked])
    if growth.mean() <= _CLEARLY * growth.std() / np.sqrt(max(len(growth) - 1, 1)):
        return scores
    before, after = np.mean([pair.mean(axis=1) for pair in linked], axis=0)
    moved = after + np.exp(growth.mean()) * ((logit(scores) if chances else scores) - before)
    stretched: Floats = expit(moved) if chances else moved
    return stretched
