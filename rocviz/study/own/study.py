"""The selection study, with some models or selectors that exist only in the caller's process."""

import pickle
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from rocviz.core.roc.spaces import ScoreSpace
from rocviz.data.dataset import Dataset
from rocviz.learning.models import Model
from rocviz.study.own.models import OwnModel
from rocviz.study.own.selectors import FunctionSelector
from rocviz.study.plan import Unit
from rocviz.study.selection.picks import Picker
from rocviz.study.selection.study import SelectionStudy


@dataclass(frozen=True)
class Methods:
    """The caller's objects, by name."""

    estimators: Mapping[str, Any] = field(default_factory=dict)
    functions: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class OwnMethodsStudy(SelectionStudy):
    """A stored run has the methods' names and the digest of their `code`, never the code itself.

    So a page can show the run, and has nothing to unpickle. `pickled` goes to the workers alone.
    """

    kind = "own"

    estimators: tuple[str, ...] = ()
    functions: tuple[str, ...] = ()
    encode: bool = True
    code: str = ""
    pickled: bytes = field(default=b"", compare=False, repr=False)
    _methods: Methods = field(default=Methods(), compare=False, repr=False)

    @classmethod
    def of_settings(cls, settings: Mapping[str, Any]) -> "OwnMethodsStudy":
        return super().of_settings({**settings, "pickled": b"", "_methods": Methods()})

    @property
    def own_models(self) -> tuple[str, ...]:
        return self.estimators

    @property
    def own_selectors(self) -> tuple[str, ...]:
        return self.functions

    def obstacle(self) -> str | None:
        if self.pickled:
            return None
        return (
            "This run's own methods are not stored with it. To carry on, call rocviz.run_study "
            "again with resume=True."
        )

    def compute(self, unit: Unit, dataset: Dataset) -> Mapping[str, pd.DataFrame]:
        """Each unit gets new objects, so that what they remember of one cannot reach the next."""
        unpacked = copy(self)
        object.__setattr__(unpacked, "_methods", pickle.loads(self.pickled))
        return SelectionStudy.compute(unpacked, unit, dataset)

    def describe(self) -> str:
        names = ", ".join(dict.fromkeys(self.estimators + self.functions))
        return f"{super().describe()}, with {names}"

    def _model(self, name: str) -> Model:
        if name not in self.estimators:
            return super()._model(name)
        prototype = self._methods.estimators.get(name)
        return OwnModel(name, name, "", "", encoded=self.encode, prototype=prototype)

    def _picker(self, validation: ScoreSpace, seed: int) -> Picker:
        own = {
            name: FunctionSelector(name, function, validation.sample, seed)
            for name, function in self._methods.functions.items()
        }
        return Picker(validation, self.selectors, self.mismatches, seed, own)
