"""The scales on which a model's log-odds may be a straight line."""

from dataclasses import dataclass

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.calibration.bins import HUGE, Bins

_EVEN = np.linspace(0, 1, 15)
_SOFTENING = 0.02
"""A small sample cannot bear out a probability much nearer than this to 0 or 1."""
DOUBT = 4.0
"""What a scale must gain in log-likelihood to be preferred to the model's own probabilities."""


@dataclass(frozen=True, eq=False)
class Shape:
    """A scale, as its value at rising cuts, and a normal prior for the intercept and gradient."""

    cuts: Floats
    values: Floats
    mean: tuple[float, float]
    precision: tuple[float, float] = (1e-3, 1e-3)
    handicap: float = DOUBT


def shapes_for(bins: Bins, sign: int, log_odds: float) -> list[Shape]:
    """The scales worth trying on `bins`, whose overall log-odds are `log_odds`."""
    rows = bins.positives + bins.negatives
    total, centres = rows.sum(), bins.centres
    ranks = (rows.cumsum() - rows / 2) / total
    low, high = float(bins.lowest[0]), float(bins.highest[-1])
    lower, middle, upper = np.interp((0.1, 0.5, 0.9), ranks, centres).tolist()

    rank_logits = np.log(ranks + 0.5 / total) - np.log(1 - ranks + 0.5 / total)
    marks = rank_logits.searchsorted(_between(rank_logits[0], rank_logits[-1]))
    marks = marks.clip(max=len(ranks) - 1)
    free = [(centres[marks], rank_logits[marks]), _log_tails(low, high, middle, upper - lower)]

    # Probabilities of the negative class, negated, lie one unit below those of the positive.
    origin = min(sign, 0)
    probabilities = origin <= low and high <= origin + 1
    if probabilities:
        softening = min(_SOFTENING, 2 / total)
        mean = min(max(float(rows @ centres) / total - origin, 1e-9), 1 - 1e-9)
        cuts, values = _soft_logit(softening * mean, softening * (1 - mean))
        free.append((cuts + origin, values))
    else:
        free.append(_log_tails(low, high, 0.0, abs(middle) / 10))

    shapes = [Shape(*distinct(cuts, values), (log_odds, 0)) for cuts, values in free]
    if probabilities:
        shapes.append(Shape(_TRUSTED_CUTS + origin, _TRUSTED_VALUES, (0, 1.2), (6, 4), handicap=0))
    return shapes


def distinct(cuts: Floats, values: Floats) -> tuple[Floats, Floats]:
    """A table without the entries whose cut meets the one before, or all but meets it."""
    cuts = np.maximum.accumulate(cuts)
    apart = np.concatenate(([True], cuts[1:] - cuts[:-1] > 1 / HUGE))
    return cuts[apart], values[apart]


def _between(first: float, last: float) -> Floats:
    return first + (last - first) * _EVEN


def _soft_logit(near_zero: float, near_one: float) -> tuple[Floats, Floats]:
    """log((p + near_zero) / (1 + near_one - p)), for p from 0 to 1."""
    values = _between(np.log(near_zero / (1 + near_one)), np.log((1 + near_zero) / near_one))
    odds = np.exp(values)
    cuts = (odds * (1 + near_one) - near_zero) / (1 + odds)
    cuts[0], cuts[-1] = 0, 1
    return cuts, values


def _log_tails(low: float, high: float, centre: float, width: float) -> tuple[Floats, Floats]:
    """Nearly straight within `width` of `centre`, logarithmic beyond, and level far out."""
    width = width or (high - low) / 4 or 1.0
    reach = 1e4 * width
    ends = [np.arcsinh(min(max(end - centre, -reach), reach) / width) for end in (low, high)]
    values = _between(*ends)
    return centre + width * np.sinh(values), values


_TRUSTED_CUTS, _TRUSTED_VALUES = _soft_logit(_SOFTENING, _SOFTENING)
