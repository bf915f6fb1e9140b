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
