"""Limits that a rule must respect, and the cheapest real rule that does."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from functools import partial
from itertools import combinations

import numpy as np

from rocviz.core.arrays import Bools, Floats
from rocviz.core.conditions import Conditions
from rocviz.core.errors import InputError
from rocviz.core.methods.selectors import TIE
from rocviz.core.numbers import percent
from rocviz.core.roc.search import Loss, Test, best_rule, cheapest_rule
from rocviz.core.roc.spaces import RocSpace
from rocviz.core.rules.base import Rule

LIMITS = "limits"
"""The selector's name in a pick that limits chose."""

LIMITED = {
    "min_sensitivity": "sensitivity",
    "max_fpr": "false positive rate",
    "min_ppv": "PPV",
    "max_flag_rate": "flag rate",
}


@dataclass(frozen=True)
class Limit:
    """One bound on a share. Each is a straight line in ROC space."""

    name: str
    value: float

    def __str__(self) -> str:
        side = "at least" if self.sign > 0 else "at most"
        return f"a {LIMITED[self.name]} of {side} {percent(self.value, 4)}"

    @property
    def sign(self) -> int:
        """1 for a floor, and -1 for a ceiling."""
        return 1 if self.name.startswith("min") else -1

    def measure(self, conditions: Conditions, fpr: Floats, tpr: Floats) -> Floats:
        """The limited share at each point. Having no PPV counts as a PPV of 0."""
        part, whole = self._fraction(conditions, fpr, tpr)
        return part / np.where(whole > 0, whole, 1)

    def share_at(self, conditions: Conditions, fpr: float, tpr: float) -> float:
        return float(self.measure(conditions, np.array(fpr), np.array(tpr)))

    def flags_in(self, volume: int) -> int:
        """A limit on the flag rate as a whole number of flags that is no stricter."""
        return math.ceil(round(self.value * volume, 6))

    def margin(self, conditions: Conditions, fpr: Floats, tpr: Floats) -> Floats:
        """A linear function of the rates that is negative outside the limit."""
        part, whole = self._fraction(conditions, fpr, tpr)
        return self.sign * (part - self.value * whole)

    def allows(self, conditions: Conditions, fpr: Floats, tpr: Floats) -> Bools:
        """Which points meet the limit. Meeting it exactly counts, whatever the rounding."""
        return self.sign * (self.measure(conditions, fpr, tpr) - self.value) >= -TIE * self.value

    def _fraction(
        self, conditions: Conditions, fpr: Floats, tpr: Floats
    ) -> tuple[Floats, Floats | float]:
        if self.name == "min_ppv":
            return conditions.prior * tpr, conditions.flag_rate(fpr, tpr)
        if self.name == "max_flag_rate":
            return conditions.flag_rate(fpr, tpr), 1.0
        return (tpr if self.name == "min_sensitivity" else fpr), 1.0


@dataclass(frozen=True)
class Limits:
    """Shares between 0 and 1, or None for no limit. PPV and flag rate are judged at the prior."""

    min_sensitivity: float | None = None
    max_fpr: float | None = None
    min_ppv: float | None = None
    max_flag_rate: float | None = None

    def __post_init__(self) -> None:
        for limit in self:
            if not 0 <= limit.value <= 1:
                raise InputError(
                    f"The limit on the {LIMITED[limit.name]} is {limit.value:g}. "
                    "Use a share from 0 to 1, such as 0.9 or 90%."
                )
        if self.min_ppv == 0:
            raise InputError("A least PPV of 0 limits nothing. Raise it, or leave it out.")

    @classmethod
    def of(cls, limits: Iterable[Limit]) -> "Limits":
        return cls(**{limit.name: limit.value for limit in limits})

    def __iter__(self) -> Iterator[Limit]:
        values = ((field.name, getattr(self, field.name)) for field in fields(self))
        return (Limit(name, value) for name, value in values if value is not None)

    def __bool__(self) -> bool:
        return any(True for _ in self)

    def __str__(self) -> str:
        return " and ".join(map(str, self))

    def without(self, dropped: Limit) -> "Limits":
        return Limits.of(limit for limit in self if limit != dropped)

    def region(self, conditions: Conditions) -> list[Test]:
        return [partial(limit.allows, conditions) for limit in self]

    def broken_at(self, conditions: Conditions, fpr: float, tpr: float) -> list[Limit]:
        point = np.array(fpr), np.array(tpr)
        return [limit for limit in self if not limit.allows(conditions, *point)]


class LimitsConflictError(InputError):
    """No real rule meets the limits.

    `conflict` is a smallest set of them that cannot be met together. Each of `nearest` is one
    of those, eased just enough. Wording them takes further searches, so it waits until asked.
    """

    volume: int | None = None
    """Set this to have a flag rate told as a number of flags among so many cases."""

    def __init__(self, space: RocSpace, conditions: Conditions, limits: Limits) -> None:
        super().__init__()
        self._space, self._conditions, self._limits = space, conditions, limits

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


def allowed_region(conditions: Conditions, limits: Limits) -> tuple[Floats, Floats]:
    """FPR and TPR of the corners of the polygon that the limits leave of ROC space."""
    polygon = np.array([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]])
    for limit in limits:
        margins = limit.margin(conditions, *polygon.T)
        kept = []
        for k in range(len(polygon)):
            before, here = margins[k - 1], margins[k]
            if before * here < 0:
                kept.append((polygon[k] * before - polygon[k - 1] * here) / (before - here))
            if here >= 0:
                kept.append(polygon[k])
        polygon = np.array(kept).reshape(-1, 2)
    return polygon[:, 0], polygon[:, 1]
