"""The conditions over which each corner of the hull is the cheapest rule."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from rocviz.core.arrays import Floats, Ints
from rocviz.core.conditions import Conditions
from rocviz.core.ranges import Ranges, Span
from rocviz.core.roc.hull import Hull
from rocviz.core.ties import TIE, cheapest


@dataclass(frozen=True)
class Reach:
    """Where a rule is the cheapest: each range holds with the other quantity as stated."""

    slope: Span
    prior: Span
    cost_ratio: Span

    @classmethod
    def of_slopes(cls, flattest: float, steepest: float, stated: Conditions) -> Self:
        odds_against = (1 - stated.prior) / stated.prior
        return cls(
            (flattest, steepest),
            (1 / (1 + steepest * stated.cost_ratio), 1 / (1 + flattest * stated.cost_ratio)),
            (odds_against / steepest, odds_against / flattest if flattest else math.inf),
        )


def reach_of(hull: Hull, fpr: float, tpr: float, stated: Conditions) -> Reach | None:
    """The reach of the corner at this point; None if the point is the best over no range."""
    x, y = hull.corners
    near = np.arange(*x.searchsorted([fpr * (1 - 10 * TIE), np.nextafter(fpr * (1 + 10 * TIE), 2)]))
    here = near[np.isclose(y[near], tpr, 10 * TIE, 0)]
    if not len(here):
        return None
    steepest, flattest = map(float, slope_bounds(hull)[here[0] : here[0] + 2])
    if flattest == steepest:
        return None
    return Reach.of_slopes(flattest, steepest, stated)


def slope_bounds(hull: Hull) -> Floats:
    """Corner k is the cheapest at slopes from entry k + 1 up to entry k."""
    return np.concatenate(([math.inf], hull.edge_slopes, [0]))


def stretch(hull: Hull, stated: Conditions, ranges: Ranges) -> Ints:
    """The first candidate on each corner that is the cheapest somewhere within the ranges."""
    extremes = ranges.extremes(stated)
    first, last = (cheapest(extremes[end].expected_cost(*hull.corners)) for end in (0, -1))
    return hull.leaders[first[0] : last[-1] + 1]


def never_best(hull: Hull, models: tuple[str, ...]) -> list[str]:
    """The models that have no rule on the hull, and so win under no conditions."""
    winners = hull.models
    return [model for model in models if model not in winners]
