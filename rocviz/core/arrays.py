"""Names for the array types that the package passes around."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Masses = NDArray[Any]
"""Row counts (integers), or sums of row weights (floats)."""

Rate = TypeVar("Rate", float, Floats)
"""One rate or an array of them."""


def ratio(part: Rate, whole: Rate) -> Rate:
    """`part / whole`, and NaN where `whole` is 0."""
    if isinstance(whole, np.ndarray):
        return part / np.where(whole > 0, whole, np.nan)
    return part / whole if whole > 0 else np.nan


def defined(value: float) -> float | None:
    return None if np.isnan(value) else value
