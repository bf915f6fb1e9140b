"""Allowing for many tests at once."""

import numpy as np

from rocviz.core.arrays import Floats


def holm(p_values: Floats) -> Floats:
    """Holm's step-down adjustment, in the order given. A NaN stays, and counts as no test."""
    adjusted = np.array(p_values, dtype=float)
    order = adjusted.argsort()[: np.count_nonzero(~np.isnan(adjusted))]
    scaled = adjusted[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return adjusted
