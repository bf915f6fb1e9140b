"""A rule that the user names, so that there is nothing to choose."""

from dataclasses import dataclass

from rocviz.core.conditions import Conditions, Metric
from rocviz.core.errors import InputError
from rocviz.core.methods.base import Method
from rocviz.core.roc.spaces import RocSpace, ScoreSpace
from rocviz.core.rules.base import Rule
from rocviz.core.rules.classifier import ClassifierRule

GIVEN = "given"


@dataclass(frozen=True)
class Given(Method):
    """A model and its threshold, or a classifier and None. `noun` is what errors call it."""

    model: str
    threshold: float | None
    noun: str = "The rule"
    name = GIVEN

    def fit(self, space: RocSpace, conditions: Conditions, metric: Metric = "expected") -> Rule:
        return self.rule_in(space)

    def rule_in(self, space: RocSpace) -> Rule:
        if self.model not in space.models:
            raise InputError(
                f"{self.noun} names {self.model!r}, which is not among the models. "
                f"Name one of: {', '.join(map(repr, space.models))}."
            )
        if not isinstance(space, ScoreSpace):
            return ClassifierRule(self.model)
        if self.threshold is None:
            raise InputError(f"{self.noun} names {self.model!r} alone. Give its threshold too.")
        return space.curves[self.model].rule(self.threshold)
