"""A chosen rule with what it achieves, and all selectors' picks side by side."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from rocviz.core.conditions import Conditions, Metric
from rocviz.core.methods.oracle import ORACLE, Oracle
from rocviz.core.methods.selectors import Selector, selectors_for
from rocviz.core.roc.spaces import RocSpace
from rocviz.core.rules.base import Kind, Operator, Rule


@dataclass(frozen=True)
class Performance:
    """A point in ROC space, valued under some conditions."""

    fpr: float
    tpr: float
    conditions: Conditions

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
        return self.conditions.ppv(self.fpr, self.tpr)

    @property
    def npv(self) -> float | None:
        return self.conditions.npv(self.fpr, self.tpr)

    @property
    def flag_rate(self) -> float:
        return self.conditions.flag_rate(self.fpr, self.tpr)


@dataclass(frozen=True)
class Pick(Performance):
    """A selector's rule, its performance on the validation data, and on test data if any."""

    selector: str
    rule: Rule
    test: Performance | None = None

    @classmethod
    def of(
        cls,
        selector: str,
        rule: Rule,
        validation: RocSpace,
        conditions: Conditions,
        test: RocSpace | None = None,
    ) -> "Pick":
        on_test = None if test is None else Performance(*test.rates(rule), conditions)
        return cls(*validation.rates(rule), conditions, selector, rule, on_test)

    @property
    def kind(self) -> Kind:
        return self.rule.kind

    @property
    def model(self) -> str | None:
        return self.rule.model

    @property
    def operator(self) -> Operator | None:
        return self.rule.operator

    @property
    def threshold(self) -> float | None:
        return self.rule.threshold

    def regret(self, oracle: "Pick", metric: Metric) -> float:
        """Test cost above the oracle's. Both picks need test data."""
        assert self.test is not None and oracle.test is not None
        return self.test.cost(metric) - oracle.test.cost(metric)

    def distance(self, oracle: "Pick") -> float:
        """Euclidean distance to the oracle, in validation ROC space."""
        return math.hypot(self.fpr - oracle.fpr, self.tpr - oracle.tpr)


def all_picks(
    validation: RocSpace,
    conditions: Conditions,
    metric: Metric = "expected",
    *,
    test: RocSpace | None = None,
    selectors: Iterable[Selector] | None = None,
) -> dict[str, Pick]:
    """Each selector's pick by name (all that can work, by default), and with `test` the oracle."""
    rules = {
        selector.name: selector.choose(validation, conditions, metric)
        for selector in (selectors_for(validation) if selectors is None else selectors)
    }
    if test is not None:
        rules[ORACLE] = Oracle(validation, test).choose(conditions, metric)
    return {name: Pick.of(name, rule, validation, conditions, test) for name, rule in rules.items()}
