"""What to expect of a rule on new cases, with 95% intervals."""

import math
from dataclasses import dataclass, field
from typing import Literal

from rocviz.core.performance import Confusion, Performance
from rocviz.core.stats.binomial import Interval
from rocviz.core.stats.counts import Bounds

Basis = Literal["test", "corrected", "measured"]


@dataclass(frozen=True)
class Saving:
    """Expected cost saved over the volume."""

    value: float
    interval: Interval | None


@dataclass(frozen=True)
class Forecast(Performance):
    """A rule's rates on new cases at the stated conditions.

    Attributes
    ----------
    basis : str
        "test" for the test rows' figures, "corrected" for the validation rows' less what choosing
        the rule flattered them by, and "measured" for a table of rates, which allows neither.
    intervals : dict
        For "tpr", "fpr", "ppv", "npv", "flag_rate" and "expected_cost", where they are defined.
    class_sizes : (float, float)
        How many independent negatives and positives the figures rest on.
    seen : Confusion
        The rule's counts on those rows.
    savings : dict of Saving
        Against each of the decision's baselines.
    """

    basis: Basis
    bounds: Bounds | None = None
    seen: Confusion | None = None
    savings: dict[str, Saving] = field(default_factory=dict)
    cost_bounds: Interval | None = None
    """With costs for each case, the cost's interval does not follow from the rates'."""

    def saving(self, baseline: str) -> float:
        return self.savings[baseline].value

    @property
    def likelihood_ratios(self) -> tuple[Interval, Interval]:
        """Intervals for TPR / FPR and for TNR / FNR, from which PPV's and NPV's follow."""
        assert self.bounds is not None
        spared = [(1 - high, 1 - low) for low, high in (self.bounds.fpr, self.bounds.tpr)]
        return (
            _ratio_interval(self.tpr, self.bounds.tpr, self.fpr, self.bounds.fpr),
            _ratio_interval(1 - self.fpr, spared[0], 1 - self.tpr, spared[1]),
        )

    @property
    def intervals(self) -> dict[str, Interval]:
        if self.bounds is None:
            return {}
        at, found = self.conditions, {"tpr": self.bounds.tpr, "fpr": self.bounds.fpr}
        odds = at.prior / (1 - at.prior)
        for name, ratios, own in zip(
            ("ppv", "npv"), self.likelihood_ratios, (odds, 1 / odds), strict=True
        ):
            low, high = (1 - 1 / (1 + own * each) for each in ratios)
            if not math.isnan(low + high):
                found[name] = low, high
        return found | {
            "flag_rate": self._linear(self.flag_rate, 1 - at.prior, at.prior),
            "expected_cost": self.cost_bounds
            or self._linear(self.expected_cost, *at.cost_gradients),
        }

    def _linear(self, value: float, per_fpr: float, per_tpr: float) -> Interval:
        """The two rates' errors add in squares, on each side (Zou and Donner, 2008)."""
        assert self.bounds is not None
        moves = [
            sorted(gradient * (end - rate) for end in ends)
            for gradient, rate, ends in (
                (per_fpr, self.fpr, self.bounds.fpr),
                (per_tpr, self.tpr, self.bounds.tpr),
            )
        ]
        below, above = zip(*moves, strict=True)
        # Where no mistake was seen, the truth may lie at that very end, and the errors just add.
        flawless = self.bounds.fpr[0] == 0 or self.bounds.tpr[1] == 1
        down, up = -sum(below) if flawless else math.hypot(*below), math.hypot(*above)
        return value - down, value + up


def _ratio_interval(top: float, tops: Interval, bottom: float, bottoms: Interval) -> Interval:
    """The ratios at which top - ratio * bottom could be 0, by the same sum of squares."""
    if tops[1] == bottoms[1] == 0:
        return math.nan, math.nan

    def lowest(a: float, a_low: float, b: float, b_high: float) -> float:
        spread = a_low * (2 * a - a_low)
        root = math.sqrt(max((a * b) ** 2 - spread * b_high * (2 * b - b_high), 0))
        return spread / (a * b + root) if spread > 0 else 0.0

    inverse = lowest(bottom, bottoms[0], top, tops[1])
    return lowest(top, tops[0], bottom, bottoms[1]), 1 / inverse if inverse else math.inf
