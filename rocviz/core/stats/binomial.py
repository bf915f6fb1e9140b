"""Exact intervals for a share."""

from functools import lru_cache

import numpy as np

from rocviz.core.arrays import Floats

Interval = tuple[float, float]
TAIL = 0.025
"""Every interval is a 95% one, and leaves this much on each side."""
Z = 1.959963984540054
"""The normal quantile that leaves `TAIL`."""


def clopper_pearson(share: float, size: float, tail: float = TAIL) -> Interval:
    """The exact interval for a share seen among `size` cases. Counts need not be whole."""
    from scipy.special import betaincinv

    hits, misses = share * size, (1 - share) * size
    return (
        float(betaincinv(hits, misses + 1, tail)) if hits > 0 else 0.0,
        1 - float(betaincinv(misses, hits + 1, tail)) if misses > 0 else 1.0,
    )


def room_above(shares: Floats, size: float, tail: float) -> Floats:
    """How far the exact upper bound lies above each share, read from a table."""
    return np.interp(shares, *_room_table(size, tail))


@lru_cache(64)
def _room_table(size: float, tail: float) -> tuple[Floats, Floats]:
    """Every count near the ends, where the bound bends, and fewer in between."""
    from scipy.special import betaincinv

    low = np.geomspace(1, max(size / 2, 1), 100).round()
    hits = np.unique(np.concatenate(([0], low, size - low)).clip(0, max(size - 1, 0)))
    shares = hits / size
    return np.append(shares, 1), np.append(betaincinv(hits + 1, size - hits, 1 - tail) - shares, 0)
