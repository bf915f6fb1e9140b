"""Where a rule will be deployed, and what its rates are worth there."""

import math
from dataclasses import dataclass, replace
from typing import Literal, get_args

from rocviz.core.arrays import Rate, ratio
from rocviz.core.case_costs import CaseCosts
from rocviz.core.errors import InputError

Metric = Literal["expected", "normalized"]
METRICS: tuple[Metric, ...] = get_args(Metric)


@dataclass(frozen=True)
class Conditions:
    """The share of positives at deployment, and the cost of each kind of mistake.

    Parameters
    ----------
    prior : float
        Share of positives, in (0, 1).
    cost_fn, cost_fp : float
        Finite costs of a miss and of a false alarm, above those of a right answer.
    cost_tp, cost_tn : float
        Those of a catch, and of a negative that is left alone.
    per_case : CaseCosts, optional
        Costs that differ by case. The four numbers are then their means in each class.
    """

    prior: float
    cost_fn: float = 1.0
    cost_fp: float = 1.0
    cost_tp: float = 0.0
    cost_tn: float = 0.0
    per_case: CaseCosts | None = None

    def __post_init__(self) -> None:
        if not 0 < self.prior < 1:
            raise InputError(
                f"The prior is {self.prior:g}, but both classes must be able to occur. "
                "Use a share above 0 and below 1, such as 0.02 or 2%."
            )
        for mistake, cost, answer, right in (
            ("false negative", self.cost_fn, "true positive", self.cost_tp),
            ("false positive", self.cost_fp, "true negative", self.cost_tn),
        ):
            if not math.isfinite(right):
                raise InputError(f"The cost of a {answer} is {right:g}. Use a finite cost.")
            if not right < cost < math.inf:
                floor = f"that of a {answer}, {right:g}" if right else "0"
                mean = " on average" * bool(self.per_case)
                raise InputError(
                    f"The cost of a {mistake} is {cost:g}{mean}. Use a finite cost above {floor}."
                )
        if not (self.prior * self.gain > 0 and 0 < self.slope < math.inf):
            raise InputError(
                "The prior and the costs are too far apart to compute with. "
                "Use less extreme values."
            )

    @classmethod
    def of_slope(cls, slope: float) -> "Conditions":
        """Conditions whose slope is `slope` under either metric."""
        return cls(prior=0.5, cost_fn=1.0, cost_fp=slope)

    @property
    def gain(self) -> float:
        """What a flag saves on a positive."""
        return self.cost_fn - self.cost_tp

    @property
    def loss(self) -> float:
        """What a flag adds on a negative."""
        return self.cost_fp - self.cost_tn

    @property
    def slope(self) -> float:
        """Slope of the iso-performance lines of expected cost."""
        return (1 - self.prior) * self.loss / (self.prior * self.gain)

    @property
    def cost_ratio(self) -> float:
        return self.gain / self.loss

    @property
    def cost_gradients(self) -> tuple[float, float]:
        """How fast expected cost moves with FPR, and with TPR."""
        return (1 - self.prior) * self.loss, -self.prior * self.gain

    def under(self, metric: Metric) -> "Conditions":
        """The conditions as `metric` sees them: normalized cost ignores the prior."""
        return self if metric == "expected" else replace(self, prior=0.5)

    def expected_cost(self, fpr: Rate, tpr: Rate) -> Rate:
        floor = self.prior * self.cost_tp + (1 - self.prior) * self.cost_tn
        return self.prior * (1 - tpr) * self.gain + (1 - self.prior) * fpr * self.loss + floor

    def normalized_cost(self, fpr: Rate, tpr: Rate) -> Rate:
        return (1 - tpr) * self.gain + fpr * self.loss + self.cost_tp + self.cost_tn

    def cost(self, metric: Metric, fpr: Rate, tpr: Rate) -> Rate:
        if metric == "expected":
            return self.expected_cost(fpr, tpr)
        return self.normalized_cost(fpr, tpr)

    def flag_rate(self, fpr: Rate, tpr: Rate) -> Rate:
        """Share of all cases that get flagged."""
        return self.prior * tpr + (1 - self.prior) * fpr

    def ppv(self, fpr: Rate, tpr: Rate) -> Rate:
        """Share of flags that are right; NaN where nothing is flagged."""
        return ratio(self.prior * tpr, self.flag_rate(fpr, tpr))

    def npv(self, fpr: Rate, tpr: Rate) -> Rate:
        """Share of unflagged cases that are negative; NaN where everything is flagged."""
        return ratio((1 - self.prior) * (1 - fpr), self.flag_rate(1 - fpr, 1 - tpr))


def metric_named(name: str) -> Metric:
    for metric in METRICS:
        if metric == name:
            return metric
    raise InputError(f"There is no metric {name!r}. Use {' or '.join(METRICS)}.")
