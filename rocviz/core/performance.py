"""What a rule does to some rows, and what that is worth."""

from dataclasses import dataclass, field
from typing import NamedTuple

from rocviz.core.arrays import defined
from rocviz.core.conditions import Conditions, Metric
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import RocSpace
from rocviz.core.rules.base import Rule


class Confusion(NamedTuple):
    """Numbers of cases. With weights, or for a volume, they need not be whole."""

    tp: float
    fp: float
    fn: float
    tn: float


@dataclass(frozen=True)
class Performance:
    """A rule's rates on some rows, valued under some conditions.

    `class_sizes` are those rows' numbers of negatives and positives, where they were counted.
    """

    fpr: float
    tpr: float
    conditions: Conditions
    class_sizes: tuple[float, float] | None = field(default=None, kw_only=True)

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
        counts, costs = self.counts, self.conditions
        return counts and counts.fn * costs.cost_fn + counts.fp * costs.cost_fp

    def cost(self, metric: Metric) -> float:
        return self.conditions.cost(metric, self.fpr, self.tpr)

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
    return Performance(*rows.rates(rule), conditions, class_sizes=rows.class_sizes)
