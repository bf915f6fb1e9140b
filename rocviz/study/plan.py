"""What the runner needs to know about a study. A new kind of study is one entry in `KINDS`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, fields
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar, Self

from rocviz.core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from rocviz.data.dataset import Dataset

KINDS = {
    "selection": "rocviz.study.selection.study:SelectionStudy",
    "own": "rocviz.study.own.study:OwnMethodsStudy",
    "covariate": "rocviz.study.selection.covariate:CovariateStudy",
    "sampling": "rocviz.study.sampling.study:SamplingStudy",
}

UPLOAD = "upload"
"""Among the data sets of a study or a page, the name that stands for the user's own table."""


@dataclass(frozen=True)
class Unit:
    """Work on one data set that is computed, stored or lost as a whole."""

    dataset: str
    repeat: int
    part: int = 0


@dataclass(frozen=True)
class Study(ABC):
    """A study's settings, and the work that they call for.

    Subclasses add settings as fields: numbers, text, booleans, or flat tuples of those.
    """

    kind: ClassVar[str]
    grouped_by: ClassVar[tuple[str, ...]] = ()
    """Columns to group stored rows by, so that reading one value of them is quick."""

    datasets: tuple[str, ...]

    @abstractmethod
    def units(self) -> list[Unit]:
        """All the work, in the order in which its results should appear."""

    @abstractmethod
    def compute(self, unit: Unit, dataset: Dataset) -> Mapping[str, pd.DataFrame]:
        """The unit's rows of each table. They depend on the arguments and the settings alone."""

    @abstractmethod
    def seconds(self, unit: Unit, upload: Dataset | None) -> float:
        """A rough guess at the unit's CPU time, the same for every repeat. It loads no data."""

    @abstractmethod
    def describe(self) -> str:
        """A few words that tell this run from others in a list."""

    def sure_tables(self) -> tuple[str, ...]:
        """The tables that every unit adds rows to, unless it fails."""
        return ()

    def obstacle(self) -> str | None:
        """Why this process cannot compute the study, if it cannot."""
        return None

    def total_seconds(self, upload: Dataset | None = None) -> float:
        alike = Counter(Unit(unit.dataset, 0, unit.part) for unit in self.units())
        return sum(count * self.seconds(unit, upload) for unit, count in alike.items())

    def settings(self) -> dict[str, Any]:
        """The fields that tell one study from another, as JSON holds them."""
        values = {field.name: getattr(self, field.name) for field in fields(self) if field.compare}
        return {name: list(v) if isinstance(v, tuple) else v for name, v in values.items()}

    @classmethod
    def of_settings(cls, settings: Mapping[str, Any]) -> Self:
        values: dict[str, Any] = {
            name: tuple(v) if isinstance(v, list) else v for name, v in settings.items()
        }
        return cls(**values)


def study_kind(kind: str) -> type[Study]:
    if kind not in KINDS:
        raise InputError(f"There is no study {kind!r}. Use the rocviz that made the run.")
    module, name = KINDS[kind].split(":")
    study: type[Study] = getattr(import_module(module), name)
    return study
