"""The tie rule: the least loss, then the lowest FPR, then the first model."""

import numpy as np

from rocviz.core.arrays import Floats, Ints

TIE = 1e-12
"""Costs within this relative distance are equal."""


def cheapest(costs: Floats) -> Ints:
    """All positions that tie for the lowest cost."""
    lowest = costs.min()
    return np.flatnonzero(costs <= lowest + TIE * abs(lowest))


def winner(losses: Floats, fpr: Floats, order: Ints | None = None) -> int:
    """The position that wins. Points are listed in their models' order, or `order` gives it."""
    tied = cheapest(losses)
    if len(tied) > 1:
        tied = tied[cheapest(fpr[tied])]
    return int(tied[0 if order is None else order[tied].argmin()])


def excess(cost: float, least: float) -> float:
    """`cost - least`, and exactly 0 where the two tie."""
    return cost - least if abs(cost - least) > TIE * abs(least) else 0.0
