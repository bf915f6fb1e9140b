"""Exact intervals for a share."""

import numpy as np

Interval = tuple[float, float]
TAIL = 0.025
"""Every interval is a 95% one, and leaves this much on each side."""
Z = 1.959963984540054
"""The normal quantile that leaves `TAIL`."""


def clopper_pearson(share: float, size: float, tail: float = TAIL) -> Interval:
    """The exact interval for a share seen among `size` cases. Counts need not be whole."""
    hits, misses = share * size, (1 - share) * size
    return (
        _beta_quantile(hits, misses + 1, tail) if hits > 0 else 0.0,
        1 - _beta_quantile(misses, hits + 1, tail) if misses > 0 else 1.0,
    )


def _beta_quantile(a: float, b: float, tail: float) -> float:
    """A lower quantile, by summing the density of the logit.

    Every answer needs this, and importing SciPy would take longer than all the rest.
    """
    if a < 0.01:
        return 0.0
    reach = 7 * np.sqrt(1 / a + 1 / b)
    edges, step = np.linspace(-reach - 16 / a, reach + 16 / b, 4001, retstep=True)
    edges += np.log(a / b)
    logits = edges[1:] - step / 2
    log_density = -a * np.logaddexp(0, -logits) - b * np.logaddexp(0, logits)
    below = np.exp(log_density - log_density.max()).cumsum()
    return float(np.exp(-np.logaddexp(0, -np.interp(tail * below[-1], below, edges[1:]))))
