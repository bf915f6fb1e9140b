"""Exact intervals for a share."""

import math
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from rocviz.core.arrays import Floats

Interval = tuple[float, float]
TAIL = 0.025
"""Every interval is a 95% one, and leaves this much on each side."""
Z = 1.959963984540054
"""The normal quantile that leaves `TAIL`."""

_MANY = 200


def clopper_pearson(share: float, size: float, tail: float = TAIL) -> Interval:
    """The exact interval for a share seen among `size` cases. Counts need not be whole."""
    hits, misses = share * size, (1 - share) * size
    return (
        _beta_below(hits, misses + 1, tail) if hits > 0 else 0.0,
        1 - _beta_below(misses, hits + 1, tail) if misses > 0 else 1.0,
    )


def _beta_below(a: float, b: float, tail: float) -> float:
    """SciPy's quantile. Loading it takes a quarter of a command's time on a large file, where
    Cornish and Fisher's series agrees with it to a thousandth of a standard error."""
    if min(a, b) < _MANY:
        from scipy.special import betaincinv

        return float(betaincinv(a, b, tail))
    z, n = NormalDist().inv_cdf(tail), a + b
    skew = 2 * (b - a) * math.sqrt((n + 1) / (a * b)) / (n + 2)
    kurtosis = 6 * ((a - b) ** 2 * (n + 1) / (a * b * (n + 2)) - 1) / (n + 3)
    z += skew * (z**2 - 1) / 6 + kurtosis * (z**3 - 3 * z) / 24 - skew**2 * (2 * z**3 - 5 * z) / 36
    return (a + z * math.sqrt(a * b / (n + 1))) / n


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
