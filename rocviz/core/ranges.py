"""Imprecise conditions: how far a rule stays the best, and the safest rule for given ranges."""

import math
from dataclasses import dataclass
from functools import reduce
from itertools import product

import numpy as np

from rocviz.core.arrays import Floats, Ints
from rocviz.core.conditions import Conditions
from rocviz.core.errors import InputError
from rocviz.core.limits import Limits, cheapest_within
from rocviz.core.methods.selectors import TIE, cheapest
from rocviz.core.roc.hull import Hull
from rocviz.core.roc.search import best_rule, cheapest_rule
from rocviz.core.roc.spaces import RocSpace
from rocviz.core.rules.base import Rule

MINIMAX = "minimax"
"""The selector's name in a pick that ranges chose."""

Span = tuple[float, float]


@dataclass(frozen=True)
class Ranges:
    """Lowest and highest prior and cost ratio. Where one is None, the stated value is exact."""

    prior: Span | None = None
    cost_ratio: Span | None = None

    def __post_init__(self) -> None:
        for name, span, top, bounds in (
            ("prior", self.prior, 1, "shares above 0 and below 1"),
            ("cost ratio", self.cost_ratio, math.inf, "finite ratios above 0"),
        ):
            if span is not None and not 0 < span[0] <= span[1] < top:
                raise InputError(
                    f"The range of the {name} is {span[0]:g} to {span[1]:g}. "
                    f"Give two {bounds}, the lower one first."
                )

    def __bool__(self) -> bool:
        return self.prior is not None or self.cost_ratio is not None

    def spans(self, stated: Conditions) -> tuple[Span, Span]:
        """The ranges of the prior and of the cost ratio."""
        return (
            self.prior or (stated.prior, stated.prior),
            self.cost_ratio or (stated.cost_ratio, stated.cost_ratio),
        )

    def extremes(self, stated: Conditions) -> list[Conditions]:
        """The ranges' corners, steepest slope first, with the cost of a false alarm held fixed."""
        return [
            Conditions(prior, ratio * stated.cost_fp, stated.cost_fp)
            for prior, ratio in dict.fromkeys(product(*self.spans(stated)))
        ]


class Regrets:
    """Expected cost above that of the best rule within the limits, at each corner of the ranges.

    Regret is convex in the prior and in the cost ratio, so its worst case is at one of them.
    """

    def __init__(self, space: RocSpace, stated: Conditions, limits: Limits, ranges: Ranges) -> None:
        cheapest_within(space, stated, limits)  # raises where no rule meets the limits
        self._space, self._region = space, limits.region(stated)
        self._least = {
            extreme: extreme.expected_cost(*space.rates(self._cheapest_at(extreme)))
            for extreme in ranges.extremes(stated)
        }

    def worst(self, fpr: float, tpr: float) -> tuple[float, Conditions]:
        """A point's worst-case regret, and where it arises."""
        regrets = {at: at.expected_cost(fpr, tpr) - least for at, least in self._least.items()}
        where = max(regrets, key=regrets.__getitem__)
        return (0.0 if abs(regrets[where]) <= TIE * self._least[where] else regrets[where]), where

    def minimax(self) -> Rule:
        """The real rule with the least worst-case regret. It need not be a corner of the hull."""
        # Lifted to the size of the costs, so that rounding in them cannot break a tie.
        lift = max(self._least.values())

        def loss(fpr: Floats, tpr: Floats) -> Floats:
            regrets = (at.expected_cost(fpr, tpr) - least for at, least in self._least.items())
            return lift + reduce(np.maximum, regrets)

        rule = best_rule(self._space, self._region, loss)
        assert rule is not None
        return rule

    def _cheapest_at(self, conditions: Conditions) -> Rule:
        rule = cheapest_rule(self._space, self._region, conditions)
        assert rule is not None
        return rule


@dataclass(frozen=True)
class Reach:
    """Where a rule is the cheapest: each range holds with the other quantity as stated."""

    slope: Span
    prior: Span
    cost_ratio: Span


def reach_of(hull: Hull, fpr: float, tpr: float, stated: Conditions) -> Reach | None:
    """The reach of the corner at this point; None if the point is the best over no range."""
    x, y = hull.corners
    here = np.flatnonzero(np.isclose(x, fpr, 10 * TIE, 0) & np.isclose(y, tpr, 10 * TIE, 0))
    if not len(here):
        return None
    steepest, flattest = map(float, slope_bounds(hull)[here[0] : here[0] + 2])
    if flattest == steepest:
        return None
    odds_against = (1 - stated.prior) / stated.prior
    return Reach(
        (flattest, steepest),
        (1 / (1 + steepest * stated.cost_ratio), 1 / (1 + flattest * stated.cost_ratio)),
        (odds_against / steepest, odds_against / flattest if flattest else math.inf),
    )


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
