"""The safest rule for conditions that lie within ranges."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.conditions import Conditions
from rocviz.core.limits import Test
from rocviz.core.ranges import Ranges
from rocviz.core.roc.search import best_rule, cheapest_rule
from rocviz.core.roc.spaces import RocSpace
from rocviz.core.rules.base import Rule
from rocviz.core.ties import excess

MINIMAX = "minimax"
"""The selector's name in a pick that ranges chose."""


class Regrets:
    """Expected cost above that of the best rule within the limits, at each corner of the ranges.

    Regret is convex in the prior and in the cost ratio, so its worst case is at one of them.
    """

    def __init__(
        self, space: RocSpace, stated: Conditions, region: Sequence[Test], ranges: Ranges
    ) -> None:
        """`region` must hold a rule."""
        self._space, self._region = space, region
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

    def loss(self, fpr: Floats, tpr: Floats) -> Floats:
        """The worst regret, lifted to the size of the costs so that rounding breaks no tie."""
        regrets = (at.expected_cost(fpr, tpr) - least for at, least in self._least.items())
        return max(self._least.values()) + reduce(np.maximum, regrets)

    def minimax(self) -> Rule:
        """The real rule with the least worst-case regret. It need not be a corner of the hull."""
        rule = best_rule(self._space, self._region, self.loss)
        assert rule is not None
        return rule

    def _cheapest_at(self, conditions: Conditions) -> Rule:
        rule = cheapest_rule(self._space, self._region, conditions)
        assert rule is not None
        return rule
