"""The ways to choose a rule from validation data. A new selector is one entry in `SELECTORS`."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import Literal, Protocol

import numpy as np

from rocviz.core.arrays import Floats, Ints
from rocviz.core.calibration.cutoffs import Calibration, Cutoffs, calibration_of
from rocviz.core.conditions import Conditions, Metric
from rocviz.core.errors import InputError
from rocviz.core.methods.base import Method
from rocviz.core.methods.steps import Steps, steps_between
from rocviz.core.roc.spaces import RocSpace, ScoreSpace
from rocviz.core.rules.base import Rule
from rocviz.core.ties import cheapest, winner

Follows = Literal["expected", "normalized", "metric", "nothing"]


class Points(Protocol):
    """Places in ROC space, such as a hull's candidates."""

    @property
    def fpr(self) -> Floats: ...

    @property
    def tpr(self) -> Floats: ...


@dataclass(frozen=True)
class Selector(Method):
    """A method whose pick depends on the conditions through one slope at most.

    `follows` says whose: that of expected cost, of normalized cost, of the chosen metric, or none.
    """

    name: str
    title: str
    summary: str
    follows: Follows

    def obstacle(self, space: RocSpace) -> str | None:
        """Why this selector cannot work on `space`, if it cannot."""
        return None

    def slope(self, conditions: Conditions, metric: Metric) -> float:
        if self.follows == "nothing":
            return 1.0
        return conditions.under(metric if self.follows == "metric" else self.follows).slope

    def fit(self, space: RocSpace, conditions: Conditions, metric: Metric = "expected") -> Rule:
        if reason := self.obstacle(space):
            raise InputError(reason)
        return self.at_slope(space, self.slope(conditions, metric))

    @abstractmethod
    def at_slope(self, space: RocSpace, slope: float) -> Rule: ...

    @abstractmethod
    def steps(self, space: RocSpace) -> Steps:
        """The picks at all slopes."""


@dataclass(frozen=True)
class CornerSelector(Selector):
    """Takes the hull's candidate with the least `loss`, given the slope and the sample's prior."""

    loss: Callable[[Points, float, float], Floats]

    def obstacle(self, space: RocSpace) -> str | None:
        if self.follows == "nothing" and space.prior is None:
            return (
                f"{self.title} needs the numbers of positives and negatives, which rates do not "
                "give. List each classifier's tp, fp, fn and tn, counted on the same rows."
            )
        return None

    def ties(self, space: RocSpace, slope: float) -> Ints:
        """The candidates that share the least loss."""
        return cheapest(self._losses(space, slope))

    def _losses(self, space: RocSpace, slope: float) -> Floats:
        return self.loss(space.hull, slope, space.prior or np.nan)

    def at_slope(self, space: RocSpace, slope: float) -> Rule:
        return space.hull.rule(winner(self._losses(space, slope), space.hull.fpr))

    def steps(self, space: RocSpace) -> Steps:
        slopes = np.empty(0) if self.follows == "nothing" else space.hull.edge_slopes
        return steps_between(slopes, lambda slope: self.at_slope(space, slope))


@dataclass(frozen=True)
class CalibratedSelector(Selector):
    """Flags where calibrated scores make a positive at least `slope` times likelier."""

    cutoffs: Callable[[Calibration], Cutoffs]

    def obstacle(self, space: RocSpace) -> str | None:
        if isinstance(space, ScoreSpace):
            return None
        return (
            f"{self.title} needs each row's scores, which a table of classifiers does not give. "
            "Use another selector, or a file of labels and scores."
        )

    def at_slope(self, space: RocSpace, slope: float) -> Rule:
        assert isinstance(space, ScoreSpace)
        return self.cutoffs(calibration_of(space)).rule_at(slope)

    def steps(self, space: RocSpace) -> Steps:
        """A fine table: these picks move smoothly, so no table is exact."""
        assert isinstance(space, ScoreSpace)
        cutoffs = self.cutoffs(calibration_of(space))
        return steps_between(cutoffs.marks(), cutoffs.rule_at)


def _cost_at_slope(points: Points, slope: float, _prior: float) -> Floats:
    """One minus the intercept of the iso-performance line, and a constant times either cost."""
    return (1 - points.tpr) + slope * points.fpr


def _error_rate(points: Points, _slope: float, prior: float) -> Floats:
    return prior * (1 - points.tpr) + (1 - prior) * points.fpr


def _negative_f1(points: Points, _slope: float, prior: float) -> Floats:
    return -2 * prior * points.tpr / (prior * (1 + points.tpr) + (1 - prior) * points.fpr)


SELECTORS: dict[str, Selector] = {
    selector.name: selector
    for selector in (
        CornerSelector(
            "rocch",
            "ROCCH",
            "The hull corner that the iso-performance line touches.",
            "expected",
            _cost_at_slope,
        ),
        CornerSelector(
            "exp-cost-min",
            "Exp-Cost-Min",
            "The lowest expected cost. This is always ROCCH's corner.",
            "expected",
            _cost_at_slope,
        ),
        CornerSelector(
            "norm-cost-min",
            "Norm-Cost-Min",
            "The lowest normalized cost: ROCCH with the prior fixed at 50%.",
            "normalized",
            _cost_at_slope,
        ),
        CornerSelector(
            "accuracy-max",
            "Accuracy-Max",
            "The highest accuracy on the validation rows. It ignores prior and costs.",
            "nothing",
            _error_rate,
        ),
        CornerSelector(
            "f1-max",
            "F1-Max",
            "The highest F1 on the validation rows. It ignores prior and costs.",
            "nothing",
            _negative_f1,
        ),
        CalibratedSelector(
            "calibrated",
            "Calibrated",
            "The best model after calibration, cut where its odds justify a flag.",
            "metric",
            attrgetter("single"),
        ),
        CalibratedSelector(
            "blend",
            "Blend",
            "The calibrated models combined, cut where their odds justify a flag.",
            "metric",
            attrgetter("blended"),
        ),
    )
}
DEFAULT_SELECTOR = "rocch"


def selector_named(name: str) -> Selector:
    if name not in SELECTORS:
        raise InputError(f"There is no selector {name!r}. Use one of: {', '.join(SELECTORS)}.")
    return SELECTORS[name]


def selectors_for(space: RocSpace) -> list[Selector]:
    """The selectors that can work on `space`."""
    return [selector for selector in SELECTORS.values() if selector.obstacle(space) is None]
