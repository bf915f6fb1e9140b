"""Models placed in ROC space by one set of rows: validation data, or test data."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from rocviz.core.arrays import Bools, Floats
from rocviz.core.calibration.cutoffs import Calibration
from rocviz.core.errors import InputError
from rocviz.core.roc.curves import Curve, curves_of
from rocviz.core.roc.hull import Hull, hull_of_curves, hull_of_points
from rocviz.core.roc.sample import Sample
from rocviz.core.rules.base import Rule
from rocviz.core.rules.blend import Blend

_COUNT_FROM = 50_000


class RocSpace(ABC):
    """What selectors and the oracle may know about a set of models."""

    models: tuple[str, ...]
    prior: float | None
    """The rows' own share of positives; None where only rates are known."""

    @cached_property
    def hull(self) -> Hull:
        return self._hull()

    def rates(self, rule: Rule) -> tuple[float, float]:
        """The FPR and TPR that `rule` reaches here."""
        if rule.kind in ("flag-nobody", "flag-everybody"):
            flagged = float(rule.kind == "flag-everybody")
            return flagged, flagged
        return self._model_rates(rule)

    def rates_of(self, rules: Sequence[Rule]) -> tuple[Floats, Floats]:
        fpr, tpr = np.array([self.rates(rule) for rule in rules]).T
        return fpr, tpr

    @abstractmethod
    def _hull(self) -> Hull: ...

    @abstractmethod
    def _model_rates(self, rule: Rule) -> tuple[float, float]: ...


class ScoreSpace(RocSpace):
    """Models that give scores, so each is a curve. Building one sorts; nothing after does."""

    prior: float

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.curves = curves_of(sample)
        self.models = tuple(self.curves)
        first = self.curves[self.models[0]]
        self.prior = first.positives.total / (first.positives.total + first.negatives.total)
        self._blend_curves: dict[Blend, Curve] = {}
        self._first_counts: dict[Blend, tuple[Rule, tuple[float, float]]] = {}

    @cached_property
    def calibration(self) -> Calibration:
        return Calibration(self.sample, self.curves)

    def blend_curve(self, blend: Blend) -> Curve:
        """The ROC curve of a blend's totals on these rows."""
        if blend not in self._blend_curves:
            totals = {"blend": blend.total(self.sample.scores)}
            curves = curves_of(Sample(self.sample.labels, totals, self.sample.weights))
            self._blend_curves[blend] = curves["blend"]
        return self._blend_curves[blend]

    def _hull(self) -> Hull:
        return hull_of_curves(list(self.curves.values()))

    def _model_rates(self, rule: Rule) -> tuple[float, float]:
        assert rule.threshold is not None
        if rule.blend is None:
            return self.curves[rule.models[0]].rates(rule.threshold)
        # Counting is cheaper for one threshold, and ranking the totals for more.
        if len(self.sample) >= _COUNT_FROM:
            if rule.blend not in self._first_counts:
                flagged = rule.blend.reaches(self.sample.scores, rule.threshold)
                self._first_counts[rule.blend] = rule, self._rates_of_flags(flagged)
            counted, rates = self._first_counts[rule.blend]
            if counted == rule:
                return rates
        return self.blend_curve(rule.blend).rates(rule.threshold)

    def _rates_of_flags(self, flagged: Bools) -> tuple[float, float]:
        labels, weights = self.sample.labels, self.sample.weights
        if weights is None:
            curve, caught = self.curves[self.models[0]], int(np.count_nonzero(flagged & labels))
            false_alarms = int(np.count_nonzero(flagged)) - caught
            return false_alarms / curve.negatives.total, caught / curve.positives.total
        tn, fp, fn, tp = np.bincount(2 * labels + flagged, weights, minlength=4).tolist()
        return fp / (fp + tn), tp / (tp + fn)


class ClassifierSpace(RocSpace):
    """Discrete classifiers, so each is one point.

    `class_sizes` is (negatives, positives), where all were measured on the same counted rows.
    """

    def __init__(
        self,
        names: Sequence[str],
        fpr: Floats,
        tpr: Floats,
        class_sizes: tuple[float, float] | None = None,
    ) -> None:
        if not names:
            raise InputError("The table has no classifiers. Add a row for each one.")
        self.points: dict[str, tuple[float, float]] = {}
        for name, x, y in zip(names, fpr.tolist(), tpr.tolist(), strict=True):
            if name in self.points:
                raise InputError(f"Two classifiers are named {name!r}. Give each its own name.")
            if not (0 <= x <= 1 and 0 <= y <= 1):
                raise InputError(
                    f"The classifier {name!r} has an FPR of {x:g} and a TPR of {y:g}. "
                    "Write rates between 0 and 1, or as percentages with a % sign."
                )
            self.points[name] = (x, y)
        self.models = tuple(names)
        self.fpr, self.tpr = fpr, tpr
        self.class_sizes = class_sizes
        self.prior = None if class_sizes is None else class_sizes[1] / sum(class_sizes)

    def _hull(self) -> Hull:
        return hull_of_points(self.fpr, self.tpr, lambda row: Rule("classifier", self.models[row]))

    def _model_rates(self, rule: Rule) -> tuple[float, float]:
        assert rule.model is not None
        return self.points[rule.model]
