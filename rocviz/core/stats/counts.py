"""A rule's raw counts, and what they can and cannot show about its true rates."""

from dataclasses import dataclass

import numpy as np

from rocviz.core.arrays import Bools, Ints
from rocviz.core.calibration.bins import effective_size
from rocviz.core.conditions import Conditions
from rocviz.core.performance import Confusion
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import RocSpace, ScoreSpace
from rocviz.core.rules.base import Rule
from rocviz.core.rules.constant import ConstantRule
from rocviz.core.stats.binomial import TAIL, Interval, clopper_pearson
from rocviz.core.stats.sizes import share_size

_THRESHOLDS_TRIED = 5
"""About how many independent chances to look good a model's thresholds give it."""


@dataclass(frozen=True)
class Bounds:
    """Intervals for a point in ROC space."""

    fpr: Interval
    tpr: Interval

    def measures(self, conditions: Conditions) -> dict[str, Interval | None]:
        """The intervals that follow. PPV's and NPV's come from the worst and the best corner."""
        corners = (self.fpr[1], self.tpr[0]), (self.fpr[0], self.tpr[1])
        found: dict[str, Interval | None] = {
            "sensitivity": self.tpr,
            "specificity": (1 - self.fpr[1], 1 - self.fpr[0]),
        }
        for name, value in (("ppv", conditions.ppv), ("npv", conditions.npv)):
            low, high = (value(*corner) for corner in corners)
            found[name] = None if np.isnan(low + high) else (low, high)
        return found


@dataclass(frozen=True)
class ClassCount:
    """`flagged` out of `rows`. With weights, `rate` is weighted and rests on a smaller `size`."""

    flagged: int
    rows: int
    rate: float
    size: float

    @classmethod
    def of_rate(cls, rate: float, rows: float) -> "ClassCount":
        return cls(round(rate * rows), round(rows), rate, rows)

    @classmethod
    def of_rows(cls, rate: float, flags: Bools, sample: Sample, rows: Ints) -> "ClassCount":
        """The size is Kish's, or Korn and Graubard's where heavy rows make that smaller."""
        weights = np.ones(len(rows)) if sample.weights is None else sample.weights.take(rows)
        size = effective_size(weights)
        if sample.clusters is not None:
            size = share_size(flags, weights, sample.clusters.take(rows))
        variance = float(np.square(weights / weights.sum() * (flags - rate)).sum())
        if flags.any() and not flags.all() and variance > 0:
            size = max(1.0, min(size, rate * (1 - rate) / variance))
        return cls(int(np.count_nonzero(flags)), len(flags), rate, size)


@dataclass(frozen=True)
class Counts:
    """`exact` marks a named rule, whose rates owe nothing to the sample."""

    negatives: ClassCount
    positives: ClassCount
    exact: bool

    @classmethod
    def of(cls, space: RocSpace, rule: Rule) -> "Counts":
        """`space` must have counted rows."""
        rates, exact = space.rates(rule), isinstance(rule, ConstantRule)
        sample = space.sample if isinstance(space, ScoreSpace) else None
        if sample is None or sample.is_plain:
            assert space.class_sizes is not None
            negatives, positives = map(ClassCount.of_rate, rates, space.class_sizes)
        else:
            flags = sample.flags(rule)
            classes = np.flatnonzero(~sample.labels), np.flatnonzero(sample.labels)
            negatives, positives = (
                ClassCount.of_rows(rate, flags.take(rows), sample, rows)
                for rate, rows in zip(rates, classes, strict=True)
            )
        return cls(negatives, positives, exact)

    @property
    def confusion(self) -> Confusion:
        """Rows, whatever their weights."""
        tp, fp = self.positives.flagged, self.negatives.flagged
        return Confusion(tp, fp, self.positives.rows - tp, self.negatives.rows - fp)

    def bounds(self, tail: float = TAIL) -> Bounds:
        """Clopper and Pearson's intervals, which hold for a rule fixed before seeing the rows."""
        fpr, tpr = (
            (count.rate, count.rate)
            if self.exact
            else clopper_pearson(count.rate, count.size, tail)
            for count in (self.negatives, self.positives)
        )
        return Bounds(fpr, tpr)

    def bounds_after_choice(self, models: int) -> Bounds:
        """Wider on the bad side, for a rule that was picked because it looked good on these rows.

        That side's chance of error is shared among all that was tried, as Bonferroni would.
        """
        plain, strict = self.bounds(), self.bounds(TAIL / (models * _THRESHOLDS_TRIED))
        return Bounds((plain.fpr[0], strict.fpr[1]), (strict.tpr[0], plain.tpr[1]))


def rows_flagged(space: RocSpace, rule: Rule) -> Confusion:
    """`Counts.confusion`, without the slow passes that find what weighted rows are worth."""
    if not isinstance(space, ScoreSpace) or space.sample.is_plain:
        return Counts.of(space, rule).confusion
    sample = space.sample
    flags = sample.flags(rule)
    tp, flagged, positives = map(np.count_nonzero, (flags & sample.labels, flags, sample.labels))
    fp, fn = int(flagged - tp), int(positives - tp)
    return Confusion(int(tp), fp, fn, len(sample) - int(positives) - fp)
