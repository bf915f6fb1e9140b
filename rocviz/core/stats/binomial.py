"""Exact intervals for a share."""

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
