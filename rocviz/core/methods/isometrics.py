"""Measures of a rule as functions over ROC space, and the corner of the hull that each favours.

An isometric is a line along which a measure keeps one value.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from rocviz.core.arrays import Floats, ratio
from rocviz.core.conditions import Conditions
from rocviz.core.methods.steps import Steps, steps_between
from rocviz.core.roc.hull import Hull
from rocviz.core.rules.base import Rule
from rocviz.core.ties import winner


@dataclass(frozen=True)
class Measure:
    """A way to score a rule. `value(conditions, fpr, tpr)` is NaN where it is undefined."""

    name: str
    title: str
    value: Callable[[Conditions, Floats, Floats], Floats]
    sees_prior: bool = True
    is_cost: bool = False
    """Costs see the costs of mistakes, and are better when lower. The others do neither."""

    def slope(self, conditions: Conditions) -> float:
        """The slope of the conditions, less what this measure ignores. It decides `best`."""
        prior = conditions.prior if self.sees_prior else 0.5
        costs = (conditions.cost_fn, conditions.cost_fp) if self.is_cost else ()
        return Conditions(prior, *costs).slope

    def best(self, hull: Hull, conditions: Conditions) -> Rule:
        """The best candidate. Ties go as they do for the selectors."""
        values = self.value(conditions, hull.fpr, hull.tpr)
        losses = np.nan_to_num(values if self.is_cost else -values, nan=np.inf)
        return hull.rule(winner(losses, hull.fpr))

    def steps(self, hull: Hull, precision: float = 1e-13) -> Steps:
        """The best candidates at every `slope` from 1e-4 to 1e4, to a relative `precision`."""

        @cache
        def best_at(slope: float) -> Rule:
            if self.is_cost:
                return self.best(hull, Conditions.of_slope(slope))
            return self.best(hull, Conditions(1 / (1 + slope)))

        return steps_between(np.array(_changes(best_at, 1e-4, 1e4, precision)), best_at)


def _changes(
    choose: Callable[[float], Rule], low: float, high: float, precision: float
) -> list[float]:
    """Where the choice changes, by bisection. A rule that has lost its lead never regains it."""
    if choose(low) == choose(high):
        return []
    if high - low <= precision * high:
        return [low]
    middle = (low * high) ** 0.5
    return _changes(choose, low, middle, precision) + _changes(choose, middle, high, precision)


def _accuracy(conditions: Conditions, fpr: Floats, tpr: Floats) -> Floats:
    return 1 - Conditions(conditions.prior).expected_cost(fpr, tpr)


def _f1(conditions: Conditions, fpr: Floats, tpr: Floats) -> Floats:
    return 2 * conditions.prior * tpr / (conditions.prior + conditions.flag_rate(fpr, tpr))


def _youden(_conditions: Conditions, fpr: Floats, tpr: Floats) -> Floats:
    return tpr - fpr


def _mcc(conditions: Conditions, fpr: Floats, tpr: Floats) -> Floats:
    """Youden's J, times the spread of the labels over the spread of the flags."""
    flags = conditions.flag_rate(fpr, tpr) * conditions.flag_rate(1 - fpr, 1 - tpr)
    labels = conditions.prior * (1 - conditions.prior)
    return ratio((tpr - fpr) * labels**0.5, np.sqrt(flags))


MEASURES = {
    measure.name: measure
    for measure in (
        Measure("accuracy", "Accuracy", _accuracy),
        Measure("expected", "Expected cost", Conditions.expected_cost, is_cost=True),
        Measure(
            "normalized",
            "Normalized cost",
            Conditions.normalized_cost,
            sees_prior=False,
            is_cost=True,
        ),
        Measure("precision", "Precision", Conditions.ppv),
        Measure("f1", "F1", _f1),
        Measure("youden", "Youden's J", _youden, sees_prior=False),
        Measure("mcc", "MCC", _mcc),
    )
}
