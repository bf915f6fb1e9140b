"""The candidate that turns out best on the test data: a yardstick, never a rule to deploy."""

import numpy as np

from rocviz.core.conditions import Conditions, Metric
from rocviz.core.methods.steps import Steps, steps_between
from rocviz.core.performance import evaluate
from rocviz.core.roc.geometry import upper_hull
from rocviz.core.roc.spaces import RocSpace
from rocviz.core.rules.base import Rule
from rocviz.core.ties import winner

ORACLE = "oracle"
ORACLE_TITLE = "Oracle"
ORACLE_SUMMARY = "The hull rule that turns out cheapest on the test rows. It needs hindsight."


class Oracle:
    """The validation hull's candidates, with the `fpr` and `tpr` that each has on the test data."""

    def __init__(self, validation: RocSpace, test: RocSpace) -> None:
        self.rules, self._measured_fpr = validation.hull.rules, validation.hull.fpr
        self._test, (self.fpr, self.tpr) = test, test.rates_of(self.rules)

    def choose(self, conditions: Conditions, metric: Metric) -> Rule:
        costs = conditions.cost(metric, self.fpr, self.tpr)
        if conditions.per_case:
            costs = np.array([evaluate(r, self._test, conditions).cost(metric) for r in self.rules])
        return self.rules[winner(costs, self._measured_fpr)]

    def steps(self) -> Steps:
        """The picks at all slopes of the chosen metric."""
        corners = upper_hull(self.fpr, self.tpr)
        with np.errstate(divide="ignore"):
            slopes = np.diff(self.tpr[corners]) / np.diff(self.fpr[corners])
        return steps_between(
            slopes, lambda slope: self.choose(Conditions.of_slope(slope), "normalized")
        )
