"""A threshold that people can read, in the gap between two scores."""

import math
import sys
from decimal import Decimal

import numpy as np

_LARGEST_SINGLE = 3.4e38


def short_threshold(flagged: float, spared: float) -> float:
    """The shortest decimal in the middle half of the gap between two neighbouring scores.

    `flagged` is the last score that the rule flags and `spared` the first that it does not,
    on either side. Among equally short decimals the one nearest the middle wins, then the lower.
    Scores that are float32 values are parted in that precision too, where NumPy compares them.
    """
    low, high = sorted((flagged, spared))
    if low > -_LARGEST_SINGLE and high < _LARGEST_SINGLE and _are_close_singles(low, high):
        low, high = _single_gap(flagged, spared)
    threshold = _shortest_decimal(*_finite_gap(low, high))
    return threshold if low < threshold < high else math.nextafter(spared, flagged) + 0.0


def _are_close_singles(low: float, high: float) -> bool:
    """Whether these are float32 values, in full or as they print, a step or two apart."""
    if high - low > 1e-6 * max(-low, high, 1e-38):
        return False
    first, last = np.float32(low), np.float32(high)
    are_singles = low in (float(first), float(str(first))) and high in (
        float(last),
        float(str(last)),
    )
    return bool(are_singles and first < last <= np.nextafter(np.nextafter(first, last), last))


def _single_gap(flagged: float, spared: float) -> tuple[float, float]:
    """The part of the gap that does not round to the spared score in float32."""
    near, far = np.float32(spared), np.float32(flagged)
    halfway = (float(near) + float(np.nextafter(near, far))) / 2
    end = min(flagged, float(far), key=lambda value: abs(value - halfway))
    return min(halfway, end), max(halfway, end)


def _finite_gap(low: float, high: float) -> tuple[float, float]:
    if math.isinf(low) and math.isinf(high):
        return -1.0, 1.0
    if math.isinf(low):
        return max(high - 2 * max(1.0, abs(high)), -sys.float_info.max), high
    if math.isinf(high):
        return low, min(low + 2 * max(1.0, abs(low)), sys.float_info.max)
    return low, high


def _shortest_decimal(low: float, high: float) -> float:
    # The decimals as written, not their binary values, so that 0.35 is midway from 0.2 to 0.5.
    ends = Decimal(repr(low)), Decimal(repr(high))
    unit = min(int(end.as_tuple().exponent) for end in ends) - 2  # so that quarters are whole
    start, end = (int(end.scaleb(-unit)) for end in ends)
    middle, reach = (start + end) // 2, (end - start) // 4
    if not reach:
        return low
    # The middle half holds at most one multiple of a step this wide, so no wider one is needed.
    step = 10 ** (len(str(reach)) + 1)
    while True:
        nearest = -((step - 2 * middle) // (2 * step)) * step
        if abs(nearest - middle) <= reach:
            return float(f"{nearest}e{unit}")
        step //= 10
