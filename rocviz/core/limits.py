"""Limits that a rule must respect."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, Literal, get_args

import numpy as np

from rocviz.core.arrays import Bools, Floats
from rocviz.core.conditions import Conditions
from rocviz.core.errors import InputError
from rocviz.core.numbers import percent
from rocviz.core.ties import TIE

Test = Callable[[Floats, Floats], Bools]
"""Whether points in ROC space lie within some bound."""

LIMITED = {
    "min_sensitivity": "sensitivity",
    "max_fpr": "false positive rate",
    "min_specificity": "specificity",
    "min_ppv": "PPV",
    "min_npv": "NPV",
    "max_flag_rate": "flag rate",
}
_MEASURES: dict[str, Callable[[Conditions, Floats, Floats], Floats]] = {
    "min_sensitivity": lambda _at, _fpr, tpr: tpr,
    "max_fpr": lambda _at, fpr, _tpr: fpr,
    "min_specificity": lambda _at, fpr, _tpr: 1 - fpr,
    "min_ppv": Conditions.ppv,
    "min_npv": Conditions.npv,
    "max_flag_rate": Conditions.flag_rate,
}
PREDICTIVE = ("min_ppv", "min_npv")
"""The limits that a threshold can meet, break and meet again as it moves."""
CAPS = ("max_fpr", "min_specificity", "max_flag_rate")
"""The limits that every stricter threshold meets too."""

Aim = Literal["cost", "sensitivity", "specificity"]
AIMS: tuple[Aim, ...] = get_args(Aim)


@dataclass(frozen=True)
class Limit:
    """One bound on a share. Each is a straight line in ROC space."""

    name: str
    value: float

    def __str__(self) -> str:
        side = "at least" if self.sign > 0 else "at most"
        article = "an" if self.name == "min_npv" else "a"
        return f"{article} {LIMITED[self.name]} of {side} {percent(self.value, 4)}"

    @property
    def sign(self) -> int:
        """1 for a floor, and -1 for a ceiling."""
        return 1 if self.name.startswith("min") else -1

    @property
    def depends_on_prior(self) -> bool:
        return self.name in (*PREDICTIVE, "max_flag_rate")

    def measure(self, conditions: Conditions, fpr: Floats, tpr: Floats) -> Floats:
        """The limited share at each point. One that is undefined counts as 0."""
        return np.fmax(_MEASURES[self.name](conditions, fpr, tpr), 0)

    def share_at(self, conditions: Conditions, fpr: float, tpr: float) -> float:
        return float(self.measure(conditions, np.array(fpr), np.array(tpr)))

    def flags_in(self, volume: int) -> int:
        """A limit on the flag rate as a whole number of flags that is no stricter."""
        return math.ceil(round(self.value * volume, 6))

    def margin(self, conditions: Conditions, fpr: Floats, tpr: Floats) -> Floats:
        """A linear function of the rates that is negative outside the limit."""
        cases: Floats | float = 1.0
        if self.name in PREDICTIVE:
            flagged = self.name == "min_ppv"
            cases = conditions.flag_rate(*((fpr, tpr) if flagged else (1 - fpr, 1 - tpr)))
        return self.sign * (self.measure(conditions, fpr, tpr) - self.value) * cases

    def gradients(self, conditions: Conditions) -> tuple[float, float]:
        """How fast the margin moves with FPR, and with TPR."""
        return _gradients(self, conditions.prior)

    def allows(self, conditions: Conditions, fpr: Floats, tpr: Floats) -> Bools:
        """Which points meet the limit. Meeting it exactly counts, whatever the rounding."""
        return self.sign * (self.measure(conditions, fpr, tpr) - self.value) >= -TIE * self.value


@lru_cache(256)
def _gradients(limit: Limit, prior: float) -> tuple[float, float]:
    origin, right, up = limit.margin(
        Conditions(prior), np.array([0, 1.0, 0]), np.array([0, 0, 1.0])
    )
    return float(right - origin), float(up - origin)


@dataclass(frozen=True)
class Limits:
    """Shares between 0 and 1, or None for no limit. Some of them depend on the prior."""

    min_sensitivity: float | None = None
    max_fpr: float | None = None
    min_ppv: float | None = None
    max_flag_rate: float | None = None
    min_specificity: float | None = None
    min_npv: float | None = None
    volume: int | None = None
    """Set where the flag rate was given as a number of flags among so many cases."""

    def __post_init__(self) -> None:
        for limit in self:
            if not 0 <= limit.value <= 1:
                raise InputError(
                    f"The limit on the {LIMITED[limit.name]} is {limit.value:g}. "
                    "Use a share from 0 to 1, such as 0.9 or 90%."
                )
            if limit.name in PREDICTIVE and limit.value == 0:
                raise InputError(
                    f"A least {LIMITED[limit.name]} of 0 limits nothing. Raise it, or leave it out."
                )

    @classmethod
    def of(cls, limits: Iterable[Limit]) -> "Limits":
        values: dict[str, Any] = {limit.name: limit.value for limit in limits}
        return cls(**values)

    def __iter__(self) -> Iterator[Limit]:
        values = ((name, getattr(self, name)) for name in LIMITED)
        return (Limit(name, value) for name, value in values if value is not None)

    def __bool__(self) -> bool:
        return any(True for _ in self)

    def __str__(self) -> str:
        return " and ".join(map(str, self))

    @property
    def depend_on_prior(self) -> bool:
        return any(limit.depends_on_prior for limit in self)

    @property
    def natural_aim(self) -> Aim:
        """What to make best where no costs are given: the rate that the limits do not protect."""
        capped = any(limit.name in (*CAPS, "min_ppv") for limit in self)
        return "sensitivity" if capped else "specificity"

    def without(self, dropped: Limit) -> "Limits":
        return Limits.of(limit for limit in self if limit != dropped)

    def region(self, conditions: Conditions) -> list[Test]:
        return [partial(limit.allows, conditions) for limit in self]

    def broken_at(self, conditions: Conditions, fpr: float, tpr: float) -> list[Limit]:
        point = np.array(fpr), np.array(tpr)
        return [limit for limit in self if not limit.allows(conditions, *point)]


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
