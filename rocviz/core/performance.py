"""What a rule does to some rows, and what that is worth."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from rocviz.core.arrays import defined, ratio
from rocviz.core.conditions import Conditions, Metric
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import RocSpace, with_rows
from rocviz.core.rules.base import Rule


class Confusion(NamedTuple):
    """Numbers of cases. With weights, or for a volume, they need not be whole."""

    tp: float
    fp: float
    fn: float
    tn: float


class Money(NamedTuple):
    """With costs for each case: each class's mean cost, and the share of all gains `caught`."""

    per_negative: float
    per_positive: float
    caught: float


@dataclass(frozen=True)
class Performance:
    """A rule's rates on some rows, valued under some conditions.

    `class_sizes` are those rows' numbers of negatives and positives, where they were counted.
    """

    fpr: float
    tpr: float
    conditions: Conditions
    class_sizes: tuple[float, float] | None = field(default=None, kw_only=True)
    money: Money | None = field(default=None, kw_only=True)

    def confusion(self, negatives: float, positives: float) -> Confusion:
        fpr, tpr = self.fpr, self.tpr
        return Confusion(
            positives * tpr, negatives * fpr, positives * (1 - tpr), negatives * (1 - fpr)
        )

    @property
    def counts(self) -> Confusion | None:
        """On the rows themselves."""
        return self.class_sizes and self.confusion(*self.class_sizes)

    @property
    def total_cost(self) -> float | None:
        """Of the rows themselves."""
        return self.class_sizes and float(np.dot(self.class_sizes, self.class_costs))

    @property
    def class_costs(self) -> tuple[float, float]:
        """The mean cost of a negative, and of a positive."""
        at = self.conditions
        if self.money:
            return self.money[:2]
        return at.cost_tn + self.fpr * at.loss, at.cost_tp + (1 - self.tpr) * at.gain

    def cost(self, metric: Metric) -> float:
        if self.money is None:
            return self.conditions.cost(metric, self.fpr, self.tpr)
        (negative, positive), prior = self.class_costs, self.conditions.prior
        return (
            prior * positive + (1 - prior) * negative
            if metric == "expected"
            else positive + negative
        )

    @property
    def expected_cost(self) -> float:
        return self.cost("expected")

    @property
    def normalized_cost(self) -> float:
        return self.cost("normalized")

    @property
    def ppv(self) -> float | None:
        return defined(self.conditions.ppv(self.fpr, self.tpr))

    @property
    def npv(self) -> float | None:
        return defined(self.conditions.npv(self.fpr, self.tpr))

    @property
    def flag_rate(self) -> float:
        return self.conditions.flag_rate(self.fpr, self.tpr)


def evaluate(rule: Rule, rows: Sample | RocSpace, conditions: Conditions) -> Performance:
    """Judge any rule on any rows. A sample counts its flags; a space looks its rates up."""
    if (costs := conditions.per_case) is None:
        return Performance(*rows.rates(rule), conditions, class_sizes=rows.class_sizes)
    sample = rows if isinstance(rows, Sample) else with_rows(rows, "A cost for each case").sample
    flags = sample.flags(rule)
    gains = np.maximum(costs.gain(sample.costs), 0) * np.ones(len(sample))
    caught = ratio(sample.class_means(gains * flags)[1], sample.class_means(gains)[1])
    money = Money(*sample.class_means(costs.of_flags(sample.costs, sample.labels, flags)), caught)
    return Performance(
        *sample.class_means(flags), conditions, class_sizes=rows.class_sizes, money=money
    )
