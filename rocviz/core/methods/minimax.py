"""The safest rule for conditions that lie within ranges."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.conditions import Conditions, Metric
from rocviz.core.limits import Limits
from rocviz.core.methods.base import Method
from rocviz.core.methods.limited import cheapest_within
from rocviz.core.ranges import Ranges
from rocviz.core.roc.search import best_rule, cheapest_rule
from rocviz.core.roc.spaces import RocSpace
from rocviz.core.rules.base import Rule
from rocviz.core.ties import excess


@dataclass(frozen=True)
class Minimax(Method):
    """The rule with the least worst-case regret, among those within the limits."""

    name = "minimax"
    limits: Limits
    ranges: Ranges

    def fit(self, space: RocSpace, conditions: Conditions, metric: Metric = "expected") -> Rule:
        return Regrets(space, conditions, self.limits, self.ranges).minimax()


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
        regrets = {
            at: excess(at.expected_cost(fpr, tpr), least) for at, least in self._least.items()
        }
        where = max(regrets, key=regrets.__getitem__)
        return regrets[where], where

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
