"""A chosen rule with what it achieves, and all selectors' picks side by side."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from rocviz.core.conditions import Conditions, Metric
from rocviz.core.methods.oracle import ORACLE, Oracle
from rocviz.core.methods.selectors import Selector, selectors_for
from rocviz.core.performance import Performance, evaluate
from rocviz.core.roc.spaces import RocSpace
from rocviz.core.rules.base import Operator, Rule, ScoreRule
from rocviz.core.ties import excess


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
        on_test = None if test is None else evaluate(rule, test, conditions)
        measured = vars(evaluate(rule, validation, conditions))
        return cls(**measured, selector=selector, rule=rule, test=on_test)

    @property
    def kind(self) -> str:
        return self.rule.kind

    @property
    def model(self) -> str | None:
        return self.rule.model

    @property
    def operator(self) -> Operator | None:
        return self.rule.operator if isinstance(self.rule, ScoreRule) else None

    @property
    def threshold(self) -> float | None:
        return self.rule.threshold if isinstance(self.rule, ScoreRule) else None

    def regret(self, oracle: "Pick", metric: Metric) -> float:
        """Test cost above the oracle's. Both picks need test data."""
        assert self.test is not None and oracle.test is not None
        return excess(self.test.cost(metric), oracle.test.cost(metric))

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
        selector.name: selector.fit(validation, conditions, metric)
        for selector in (selectors_for(validation) if selectors is None else selectors)
    }
    if test is not None:
        rules[ORACLE] = Oracle(validation, test).choose(conditions, metric)
    return {name: Pick.of(name, rule, validation, conditions, test) for name, rule in rules.items()}
