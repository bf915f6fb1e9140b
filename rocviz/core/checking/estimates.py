"""The figures that a check compares: those of the new rows, and those of the forecast."""

import math
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import NamedTuple

from rocviz.core.checking.costs import RowCosts, row_costs
from rocviz.core.checking.rows import (
    CELLS,
    FLAGS,
    FN,
    FP,
    LABELLED,
    NEGATIVES,
    POSITIVES,
    TN,
    TP,
    Share,
    Tally,
)
from rocviz.core.conditions import Conditions
from rocviz.core.forecast import Forecast
from rocviz.core.lazy import lazy
from rocviz.core.stats.binomial import TAIL, Interval, Z, clopper_pearson
from rocviz.core.stats.counts import Bounds
from rocviz.core.stats.heavy_tails import heavy_error


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @classmethod
    def of(cls, share: Share, tail: float) -> "Estimate":
        return cls(share.value, *clopper_pearson(*share, tail))

    @property
    def interval(self) -> Interval:
        return self.low, self.high

    def clearly_above(self, other: "Estimate") -> bool:
        """Beyond the noise of both. Errors add in squares, on each side (Zou and Donner, 2008)."""
        noise = math.hypot(self.value - self.low, other.high - other.value)
        return self.value - other.value > noise

    def moved_from(self, other: "Estimate", tolerance: float) -> int:
        """1 if clearly above `other`, and by more than that share of it; -1 if below; else 0."""
        if abs(self.value - other.value) <= tolerance * abs(other.value):
            return 0
        return self.clearly_above(other) - other.clearly_above(self)


Estimates = dict[str, Estimate]
"""By the names in `Forecast.intervals`, "prior" and "money_caught", where they are defined."""

_SHARES = {
    "tpr": ((TP,), POSITIVES),
    "fpr": ((FP,), NEGATIVES),
    "ppv": ((TP,), (TP, FP)),
    "npv": ((TN,), (TN, FN)),
    "flag_rate": (FLAGS, CELLS),
    "prior": (POSITIVES, LABELLED),
}


@dataclass(frozen=True, eq=False)
class Observation:
    """Rows, costed as `at` says, and at their own share of positives unless `prior` is given."""

    tally: Tally
    at: Conditions
    prior: float | None

    def estimates(self, tail: float = TAIL) -> Estimates:
        shares = {name: self.tally.share(*cells) for name, cells in _SHARES.items()}
        found = {name: Estimate.of(share, tail) for name, share in shares.items() if share}
        if not self.tally.count(LABELLED):
            return found
        found = (
            self._at_own_prior(found, tail) if self.prior is None else self._at(self.prior, found)
        )
        if not (self.at.per_case or self.at.cost_tp or self.at.cost_tn):
            return found
        found.pop("expected_cost", None)  # which took only the numbers of mistakes into account
        if costs := self._row_costs:
            down, up = heavy_error(costs.deviations, costs.mistake, _normal_quantile(tail))
            found["expected_cost"] = Estimate(costs.mean, costs.mean - down, costs.mean + up)
            found |= {"money_caught": Estimate.of(costs.caught, tail)} if costs.caught else {}
        return found

    @lazy
    def _row_costs(self) -> RowCosts | None:
        return row_costs(self.tally, self.at, self.prior)

    def _at_own_prior(self, found: Estimates, tail: float) -> Estimates:
        mistakes = (self.tally.share((cell,), LABELLED) for cell in (FN, FP))
        misses, alarms = (Estimate.of(share, tail) for share in mistakes if share)
        gain, loss = self.at.gain, self.at.loss
        cost = _spread(misses.value * gain + alarms.value * loss, (gain, misses), (loss, alarms))
        return found | {"expected_cost": cost}

    def _at(self, prior: float, found: Estimates) -> Estimates:
        rates: Estimates = {name: found[name] for name in ("fpr", "tpr") if name in found}
        if len(rates) == 2:
            fpr, tpr = rates.values()
            at, bounds = replace(self.at, prior=prior), Bounds(fpr.interval, tpr.interval)
            rates = _estimates(Forecast(fpr.value, tpr.value, at, "measured", bounds))
        return rates | {"prior": Estimate(prior, prior, prior)}


@dataclass(frozen=True)
class Expectation:
    """A forecast. `prior_size` is how many rows its prior rests on, if it was only assumed."""

    forecast: Forecast
    prior_size: float | None = None

    def at_prior(self, prior: float) -> "Expectation":
        at = replace(self.forecast.conditions, prior=prior)
        return Expectation(replace(self.forecast, conditions=at))

    def estimates(self, tail: float = TAIL) -> Estimates:
        forecast, at = self.forecast, self.forecast.conditions
        fpr, tpr = forecast.fpr, forecast.tpr
        bounds = forecast.bounds or Bounds((fpr, fpr), (tpr, tpr))
        if forecast.class_sizes and tail != TAIL:
            rates = zip((fpr, tpr), forecast.class_sizes, (bounds.fpr, bounds.tpr), strict=True)
            bounds = Bounds(*(_widened(Share(rate, n), ends, tail) for rate, n, ends in rates))
        found = _estimates(replace(forecast, bounds=bounds))
        if forecast.cost_bounds:
            cost = found["expected_cost"]
            found["expected_cost"] = _spread(cost.value, (_normal_quantile(tail) / Z, cost))
        if forecast.money and math.isfinite(caught := forecast.money.caught):
            found["money_caught"] = Estimate(caught, caught, caught)
        found["prior"] = Estimate(at.prior, at.prior, at.prior)
        if self.prior_size:
            found["prior"] = prior = Estimate.of(Share(at.prior, self.prior_size), tail)
            per_prior = {
                "flag_rate": tpr - fpr,
                "expected_cost": forecast.class_costs[1] - forecast.class_costs[0],
            }
            for name, gradient in per_prior.items():
                found[name] = _spread(found[name].value, (1, found[name]), (gradient, prior))
        return found


def _estimates(point: Forecast) -> Estimates:
    values = {name: (getattr(point, name), ends) for name, ends in point.intervals.items()}
    return {name: Estimate(v, *ends) for name, (v, ends) in values.items() if v is not None}


def _widened(share: Share, ends: Interval, tail: float) -> Interval:
    """A 95% interval, which may allow for more than sampling, grown as an exact one grows."""
    if ends[0] == ends[1]:
        return ends
    usual, wide = clopper_pearson(*share, TAIL), clopper_pearson(*share, tail)
    return max(ends[0] + wide[0] - usual[0], 0), min(ends[1] + wide[1] - usual[1], 1)


def _spread(value: float, *parts: tuple[float, Estimate]) -> Estimate:
    """`value`, with the errors of its parts, each times its gradient."""
    moves = [sorted(by * (end - part.value) for end in part.interval) for by, part in parts]
    down, up = (math.hypot(*side) for side in zip(*moves, strict=True))
    return Estimate(value, value - down, value + up)


def _normal_quantile(tail: float) -> float:
    return -NormalDist().inv_cdf(tail)
