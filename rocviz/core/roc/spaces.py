"""Models placed in ROC space by one set of rows: validation data, or test data."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.errors import InputError
from rocviz.core.lazy import lazy
from rocviz.core.roc.curves import Curve, curves_of
from rocviz.core.roc.hull import Hull, hull_of_curves, hull_of_points
from rocviz.core.roc.sample import Sample
from rocviz.core.rules.base import Rule, ScoreRule
from rocviz.core.rules.blend import Blend, BlendRule
from rocviz.core.rules.classifier import ClassifierRule
from rocviz.core.rules.constant import ConstantRule

_WORTH_A_THREAD = 100_000


class RocSpace(ABC):
    """What selectors and the oracle may know about a set of models."""

    models: tuple[str, ...]
    class_sizes: tuple[float, float] | None
    """The numbers of negatives and of positives, by weight; None where only rates are known."""

    @property
    def prior(self) -> float | None:
        """The rows' own share of positives."""
        return self.class_sizes and self.class_sizes[1] / sum(self.class_sizes)

    @lazy
    def hull(self) -> Hull:
        return self._hull()

    def rates(self, rule: Rule) -> tuple[float, float]:
        """The FPR and TPR that `rule` reaches here."""
        if isinstance(rule, ConstantRule):
            return float(rule.verdict), float(rule.verdict)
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
    class_sizes: tuple[float, float]

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.curves = curves_of(sample)
        self.models = tuple(self.curves)
        first = self.curves[self.models[0]]
        self.class_sizes = first.negatives.total, first.positives.total
        self._blend_curves: dict[Blend, Curve] = {}

    @classmethod
    def of_copy(cls, sample: Sample) -> "ScoreSpace":
        """For a caller's arrays, which may be reused before a forecast first reads them."""
        if len(sample) < _WORTH_A_THREAD:
            return cls(sample.copy())
        with ThreadPoolExecutor(1) as pool:  # copies while the scores are sorted
            copied = pool.submit(sample.copy)
            space = cls(sample)
        space.sample = copied.result()
        return space

    def curve_of(self, rule: ScoreRule) -> Curve:
        """The ROC curve that the rule's threshold lies on."""
        if isinstance(rule, BlendRule):
            return self.blend_curve(rule.blend)
        return self.curves[rule.models[0]]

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
        if isinstance(rule, ScoreRule):
            return self.curve_of(rule).rates(rule.threshold)
        return self.sample.rates(rule)


class ClassifierSpace(RocSpace):
    """Discrete classifiers, so each is one point."""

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

    def _hull(self) -> Hull:
        return hull_of_points(self.fpr, self.tpr, lambda row: ClassifierRule(self.models[row]))

    def _model_rates(self, rule: Rule) -> tuple[float, float]:
        assert rule.model is not None
        return self.points[rule.model]


def with_rows(space: RocSpace, task: str) -> ScoreSpace:
    if not isinstance(space, ScoreSpace):
        raise InputError(
            f"{task} needs each row's scores, which a table of classifiers does not give. "
            "Use a file of labels and scores."
        )
    return space
