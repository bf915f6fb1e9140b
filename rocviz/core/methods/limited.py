"""The cheapest real rule within limits, or else what would have to be eased."""

from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from itertools import combinations

from rocviz.core.arrays import Floats
from rocviz.core.conditions import Conditions, Metric
from rocviz.core.errors import InputError
from rocviz.core.limits import Limit, Limits
from rocviz.core.methods.base import Method
from rocviz.core.roc.search import Loss, best_rule, cheapest_rule
from rocviz.core.roc.spaces import RocSpace
from rocviz.core.rules.base import Rule


@dataclass(frozen=True)
class WithinLimits(Method):
    name = "limits"
    limits: Limits

    def fit(self, space: RocSpace, conditions: Conditions, metric: Metric = "expected") -> Rule:
        return cheapest_within(space, conditions, self.limits)


class LimitsConflictError(InputError):
    """No real rule meets the limits.

    `conflict` is a smallest set of them that cannot be met together. Each of `nearest` is one
    of those, eased just enough. Wording them takes further searches, so it waits until asked.
    """

    def __init__(self, space: RocSpace, conditions: Conditions, limits: Limits) -> None:
        super().__init__()
        self._space, self._conditions, self._limits = space, conditions, limits
        self.volume = limits.volume

    def __str__(self) -> str:
        nearest = self.nearest
        conflict = " and ".join(map(self.phrase, self.conflict))
        options = ", or ".join(map(self.phrase, nearest))
        if len(nearest) == 1:
            return (
                f"No rule has {conflict} at this prior. The nearest that can be had is "
                f"{options}. Ease that limit."
            )
        return (
            f"These limits conflict: no rule has {conflict}. With the rest unchanged, the "
            f"nearest that can be had is {options}. Ease one of them."
        )

    def phrase(self, limit: Limit) -> str:
        if self.volume is None or limit.name != "max_flag_rate":
            return str(limit)
        return f"at most {limit.flags_in(self.volume):,} flags in {self.volume:,} cases"

    @property
    def conflict(self) -> Limits:
        every = list(self._limits)
        subsets = (
            Limits.of(subset)
            for size in range(1, len(every) + 1)
            for subset in combinations(every, size)
        )
        cost = self._conditions.expected_cost
        return next(subset for subset in subsets if self._best(subset, cost) is None)

    @property
    def nearest(self) -> list[Limit]:
        conflict = self.conflict
        return [self._eased(limit, conflict) for limit in conflict]

    def _eased(self, limit: Limit, conflict: Limits) -> Limit:
        def shortfall(fpr: Floats, tpr: Floats) -> Floats:
            return -limit.sign * limit.measure(self._conditions, fpr, tpr)

        # Where the others hold a second conflict, this one alone is resolved.
        rule = self._best(self._limits.without(limit), shortfall) or self._best(
            conflict.without(limit), shortfall
        )
        assert rule is not None
        reached = limit.share_at(self._conditions, *self._space.rates(rule))
        # Rounded towards the easy side, so that the value works when it is typed in.
        rounding = Context(4, ROUND_FLOOR if limit.sign > 0 else ROUND_CEILING)
        return Limit(limit.name, float(rounding.plus(Decimal(f"{reached:.14g}"))))

    def _best(self, limits: Limits, loss: Loss) -> Rule | None:
        return best_rule(self._space, limits.region(self._conditions), loss)


def cheapest_within(space: RocSpace, conditions: Conditions, limits: Limits) -> Rule:
    """The real rule with the lowest expected cost among those that meet the limits."""
    rule = cheapest_rule(space, limits.region(conditions), conditions)
    if rule is None:
        raise LimitsConflictError(space, conditions, limits)
    return rule
