"""The changed environments: repeated splits, each with its label-shifted test sets."""

from __future__ import annotations

import math
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.errors import InputError
from rocviz.data.catalog import CATALOG, entry_named
from rocviz.data.dataset import Dataset
from rocviz.learning.label_shift import SHIFTS, ImpossibleShift, Shifted
from rocviz.learning.split import DEFAULT_SPLIT, Parts, Split
from rocviz.study.estimates import Shape
from rocviz.study.plan import UPLOAD, Study

T = TypeVar("T")

MAX_REPEATS = 1000
MAX_SEED = 999
MAX_LEVELS = 20
"""The most values that one factor can have."""
FACTOR_RANGE = (1e-6, 1e6)


@dataclass(frozen=True, eq=False)
class Environment:
    """One test set. `test` holds the reason where it cannot exist."""

    shift: str
    prior_ratio: float
    prior: float
    test: Shifted | str


@dataclass(frozen=True)
class Environments(Study):
    """The settings that decide the training, validation and test rows."""

    grouped_by = ("split", "shift")

    repeats: int = 30
    splits: tuple[str, ...] = (str(DEFAULT_SPLIT),)
    shifts: tuple[str, ...] = ("random",)
    prior_ratios: tuple[float, ...] = (0.5, 0.75, 1.0, 1.25)
    seed: int = 0

    def __post_init__(self) -> None:
        if not 1 <= self.repeats <= MAX_REPEATS:
            raise InputError(f"There are {self.repeats} repeats. Use 1 to {MAX_REPEATS:,}.")
        if not 0 <= self.seed <= MAX_SEED:
            raise InputError(f"The seed is {self.seed}. Use a whole number from 0 to {MAX_SEED}.")
        for name in set(self.datasets) - {UPLOAD}:
            entry_named(name)
        if unknown := set(self.shifts) - set(SHIFTS):
            raise InputError(f"There is no shift {min(unknown)!r}. Use {' or '.join(SHIFTS)}.")
        self._settle("datasets", "data set", self.datasets, _place_in_catalog, most=math.inf)
        self._settle("splits", "split", (str(Split.parse(split)) for split in self.splits))
        self._settle("shifts", "kind of label shift", self.shifts)
        self._settle("prior_ratios", "prior ratio", factors("prior ratio", self.prior_ratios))

    def _settle(
        self,
        field: str,
        noun: str,
        values: Iterable[T],
        order: Callable[[T], Any] = lambda value: value,
        *,
        most: float = MAX_LEVELS,
        required: bool = True,
    ) -> None:
        """Put a factor's values in one order, so that equal work has equal settings."""
        settled = tuple(sorted(set(values), key=order))
        if required and not settled:
            raise InputError(f"No {noun} is chosen. Choose at least one.")
        if len(settled) > most:
            raise InputError(f"There are {len(settled)} values of {noun}. Use at most {most}.")
        object.__setattr__(self, field, settled)

    def opening_view(self) -> tuple[str, str]:
        """The split and the shift to show first: those of the paper's figures, if they are run."""
        split = str(DEFAULT_SPLIT)
        return split if split in self.splits else self.splits[0], self.shifts[0]

    def seed_of(self, repeat: int) -> int:
        """The seed of a repeat's split and models. Two studies' seeds share no repeat."""
        return self.seed * MAX_REPEATS + repeat

    def environments(
        self, dataset: Dataset, encoded: Floats, split: str, parts: Parts, seed: int
    ) -> Iterator[Environment]:
        """Each test set of a split. It does not depend on which others are asked for."""
        features, labels = encoded[parts.test], dataset.labels[parts.test]
        share = float(dataset.labels[parts.train].mean())
        unchanged = Shifted.of_rows(features, labels, np.arange(len(labels)))
        for shift in self.shifts:
            for ratio in self.prior_ratios:
                prior, test = ratio * share, unchanged
                try:
                    if ratio != 1:
                        own_seed = derived_seed(seed, split, ratio)
                        test = SHIFTS[shift].to_prior(features, labels, prior, own_seed)
                except ImpossibleShift as reason:
                    yield Environment(shift, ratio, prior, str(reason))
                else:
                    yield Environment(shift, ratio, prior, test)

    def shifting(self, shape: Shape, split: str) -> tuple[float, float]:
        """About how many seconds a split's test sets take to make, and their synthetic rows."""
        tested = shape.rows * Split.parse(split).test / 100
        ratios = self.prior_ratios * any(SHIFTS[shift].synthetic for shift in self.shifts)
        made = [shape.smote_near_miss(tested, ratio) for ratio in ratios]
        return sum(seconds for seconds, _ in made), sum(rows for _, rows in made)


def derived_seed(*place: object) -> int:
    """A seed for one place in the grid, the same in every process."""
    return zlib.crc32(" ".join(map(str, place)).encode())


def factors(noun: str, values: Iterable[float]) -> list[float]:
    numbers = [float(value) for value in values]
    low, high = FACTOR_RANGE
    for number in numbers:
        if not low <= number <= high:
            raise InputError(
                f"{number:g} cannot be a value of {noun}. Use a number from {low:f} to {high:,.0f}."
            )
    return numbers


def _place_in_catalog(name: str) -> int:
    return [*CATALOG, UPLOAD].index(name)
