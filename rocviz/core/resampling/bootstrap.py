"""The whole selection, model and threshold, repeated on resamples of the validation rows."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from numbers import Integral
from typing import NamedTuple

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.conditions import Conditions, Metric
from rocviz.core.errors import InputError
from rocviz.core.methods.base import Method
from rocviz.core.methods.selectors import CornerSelector
from rocviz.core.performance import evaluate
from rocviz.core.resampling.corner_search import CornerSearch
from rocviz.core.resampling.resamples import Resample, Strata
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.core.rules.base import Rule
from rocviz.core.rules.threshold import ThresholdRule
from rocviz.core.stats.binomial import TAIL, Interval
from rocviz.core.stats.counts import Counts

FEWEST_REPLICATES, MOST_REPLICATES = 2, 100_000

Progress = Callable[[int, int], None]


class Choice(NamedTuple):
    """What is kept of a resample's rule. Each has a blend of its own, which is not worth it."""

    kind: str
    model: str | None
    threshold: float | None

    @classmethod
    def of(cls, rule: Rule) -> "Choice":
        return cls(
            rule.kind, rule.model, rule.threshold if isinstance(rule, ThresholdRule) else None
        )


@dataclass(frozen=True, eq=False)
class Replays:
    """One method's `rule` on all the rows, and its pick on each resample (None for no pick).

    `costs` are measured out of bag. One is NaN without a pick, or if a class had no row left out.
    `ceiling` is the highest cost that the binomial intervals of the rule's own counts allow.
    """

    rule: Rule
    in_sample_cost: float
    ceiling: float
    picks: list[Choice | None]
    costs: Floats

    @property
    def cost(self) -> float | None:
        """The mean out-of-bag cost."""
        known = self.costs[~np.isnan(self.costs)]
        return float(known.mean()) if len(known) else None

    @property
    def interval(self) -> Interval | None:
        """For the true cost of `rule`: the percentile interval, widened where it must be.

        Resampling cannot show a mistake that the sample never made, and the ceiling does.
        """
        middle = percentile_interval(self.costs)
        return middle and (min(middle[0], self.in_sample_cost), max(middle[1], self.ceiling))

    def excess_over(self, other: "Replays") -> Interval | None:
        """How much more this method costs, from the differences on the same resamples."""
        return percentile_interval(self.costs - other.costs)


def percentile_interval(values: Floats) -> Interval | None:
    """The middle 95%, rounded outwards to values that occurred. NaNs are left out."""
    known = np.sort(values[~np.isnan(values)])
    if not len(known):
        return None
    outside = max(0, math.floor(TAIL * (len(known) + 1)) - 1)
    return float(known[outside]), float(known[-1 - outside])


def bootstrap(
    space: ScoreSpace,
    methods: Mapping[str, Method],
    conditions: Conditions,
    metric: Metric,
    *,
    replicates: int,
    seed: int = 0,
    progress: Progress | None = None,
) -> dict[str, Replays]:
    """Replay each method on the same stratified resamples. A row keeps its weight when drawn."""
    _check(replicates, seed)
    strata = Strata(space.sample)
    search = cache(lambda: CornerSearch(strata, list(space.curves.values())))
    points = lru_cache(1)(lambda resample: search().points(resample))

    def replay(method: Method, resample: Resample) -> Rule | None:
        if isinstance(method, CornerSelector):
            return search().pick(points(resample), method, method.slope(conditions, metric))
        try:
            return method.fit(resample.space, conditions, metric)
        except InputError:
            return None

    picks: dict[str, list[Choice | None]] = {name: [] for name in methods}
    costs = {name: np.full(replicates, np.nan) for name in methods}
    for done, resample in enumerate(strata.resamples(replicates, seed)):
        measured: dict[Rule, float] = {}
        for name, method in methods.items():
            rule = replay(method, resample)
            if rule is not None:
                if rule not in measured:
                    measured[rule] = resample.out_of_bag_cost(rule, conditions, metric)
                costs[name][done] = measured[rule]
            picks[name].append(None if rule is None else Choice.of(rule))
        if progress:
            progress(done + 1, replicates)

    rules = {name: method.fit(space, conditions, metric) for name, method in methods.items()}
    return {
        name: Replays(rule, *_in_sample(space, rule, conditions, metric), picks[name], costs[name])
        for name, rule in rules.items()
    }


def _in_sample(
    space: ScoreSpace, rule: Rule, conditions: Conditions, metric: Metric
) -> tuple[float, float]:
    """The rule's cost and its ceiling, with the two rates' independent errors added in squares."""
    fpr, tpr = space.rates(rule)
    bounds = Counts.of(space, rule).bounds()
    cost_at = partial(conditions.cost, metric)
    cost = cost_at(fpr, tpr)
    reach = math.hypot(cost_at(bounds.fpr[1], tpr) - cost, cost_at(fpr, bounds.tpr[0]) - cost)
    measured = evaluate(rule, space, conditions).cost(metric)
    return measured, measured + reach


def _check(replicates: int, seed: int) -> None:
    if not (
        isinstance(replicates, Integral) and FEWEST_REPLICATES <= replicates <= MOST_REPLICATES
    ):
        raise InputError(
            f"The bootstrap was asked for {replicates!r} resamples. Use a whole number from "
            f"{FEWEST_REPLICATES} to {MOST_REPLICATES:,}; 1,000 is usual."
        )
    if not (isinstance(seed, Integral) and seed >= 0):
        raise InputError(f"The seed is {seed!r}. Use a whole number, 0 or more.")
