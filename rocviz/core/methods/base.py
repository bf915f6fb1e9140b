"""Fitting a rule is one step, whatever the method. Judging it is `evaluate`."""

from abc import ABC, abstractmethod

from rocviz.core.conditions import Conditions, Metric
from rocviz.core.roc.spaces import RocSpace
from rocviz.core.rules.base import Rule


class Method(ABC):
    """A way to choose a rule. `name` is the pick's `selector` in a record."""

    name: str

    @abstractmethod
    def fit(self, space: RocSpace, conditions: Conditions, metric: Metric = "expected") -> Rule:
        """The rule to deploy. Raises `InputError` where there is none."""
