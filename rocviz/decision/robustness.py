"""How far a pick holds, and what its limits and ranges did to it."""

from dataclasses import replace
from functools import cached_property

from rocviz.core.conditions import Conditions
from rocviz.core.limits import Limit, Limits, cheapest_within
from rocviz.core.methods.hybrid import Hybrid, best_hybrid
from rocviz.core.methods.picks import Pick
from rocviz.core.methods.selectors import DEFAULT_SELECTOR, TIE
from rocviz.core.ranges import Reach, Regrets, never_best, reach_of, stretch
from rocviz.core.roc.hull import Hull
from rocviz.core.roc.search import hull_within
from rocviz.core.roc.spaces import RocSpace
from rocviz.decision.request import Request


class Robustness:
    """Everything here is measured on the validation data, among the rules within the limits."""

    def __init__(self, space: RocSpace, request: Request, pick: Pick) -> None:
        self._space, self._request, self._pick = space, request, pick
        self._conditions = request.conditions

    @cached_property
    def hull(self) -> Hull:
        region = self._request.limits.region(self._conditions)
        return hull_within(self._space, region) if region else self._space.hull

    @cached_property
    def reach(self) -> Reach | None:
        """Where the pick is the cheapest; None for a rule that is on no corner."""
        return reach_of(self.hull, self._pick.fpr, self._pick.tpr, self._conditions)

    @cached_property
    def cheapest(self) -> Pick:
        """The cheapest single rule at the stated conditions."""
        rule = cheapest_within(self._space, self._conditions, self._request.limits)
        return Pick.of(DEFAULT_SELECTOR, rule, self._space, self._conditions)

    @property
    def regret(self) -> float:
        """The pick's expected cost above the cheapest rule's. A blend's can be negative."""
        least = self.cheapest.expected_cost
        excess = self._pick.expected_cost - least
        return excess if abs(excess) > TIE * least else 0.0

    @cached_property
    def never_best(self) -> list[str]:
        return never_best(self.hull, self._space.models)

    @cached_property
    def unlimited(self) -> Pick:
        """What would be picked with no limits."""
        request = replace(self._request, limits=Limits())
        return Pick.of(request.method, request.choose(self._space), self._space, self._conditions)

    @cached_property
    def binding(self) -> list[Limit]:
        """The limits that change the pick.

        Where each would do so without the others, these are the ones that the free pick breaks.
        """
        limits = self._request.limits
        if not limits:
            return []
        return [
            limit
            for limit in limits
            if replace(self._request, limits=limits.without(limit)).choose(self._space)
            != self._pick.rule
        ] or limits.broken_at(self._conditions, self.unlimited.fpr, self.unlimited.tpr)

    @cached_property
    def hybrid(self) -> Hybrid | None:
        """A random mix of two corners, where one is cheaper than any real rule in the limits."""
        if not self._request.limits:
            return None
        hybrid = best_hybrid(self._space.hull, self._conditions, self._request.limits)
        if hybrid is None or hybrid.expected_cost >= self.cheapest.expected_cost * (1 - 1e-9):
            return None
        return hybrid

    @property
    def hybrid_gain(self) -> float:
        """Expected cost per case that the hybrid saves."""
        return self.cheapest.expected_cost - (self.hybrid or self.cheapest).expected_cost

    @cached_property
    def stretch(self) -> list[Pick]:
        """The corners that are the cheapest somewhere within the ranges, strictest first."""
        if not self._request.ranges:
            return []
        hull, conditions = self.hull, self._conditions
        return [
            Pick(float(hull.fpr[k]), float(hull.tpr[k]), conditions, DEFAULT_SELECTOR, hull.rule(k))
            for k in stretch(hull, conditions, self._request.ranges).tolist()
        ]

    def worst_regret(self, pick: Pick) -> tuple[float, Conditions]:
        """A rule's greatest regret within the ranges, and where it arises."""
        return self._regrets.worst(pick.fpr, pick.tpr)

    @cached_property
    def _regrets(self) -> Regrets:
        return Regrets(self._space, self._conditions, self._request.limits, self._request.ranges)
