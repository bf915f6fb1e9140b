"""Stratified splits into training, validation and test rows."""

from dataclasses import dataclass
from itertools import permutations

import numpy as np

from rocviz.core.arrays import Bools, Ints
from rocviz.core.errors import InputError


@dataclass(frozen=True, order=True)
class Split:
    """Percentages of the rows for training, validation and testing. Written as "40/20/40"."""

    train: int
    validation: int
    test: int

    def __post_init__(self) -> None:
        shares = (self.train, self.validation, self.test)
        if min(shares) <= 0 or sum(shares) != 100:
            raise InputError(f"The split is {self}. Use three percentages that add up to 100.")

    def __str__(self) -> str:
        return f"{self.train}/{self.validation}/{self.test}"

    @classmethod
    def parse(cls, text: str) -> "Split":
        parts = [part.strip() for part in text.split("/")]
        if len(parts) != 3 or not all(part.isdecimal() for part in parts):
            raise InputError(f"{text!r} is not a split. Write three percentages, as in 40/20/40.")
        return cls(*map(int, parts))


DEFAULT_SPLIT = Split(40, 20, 40)
PAPER_SPLITS = sorted(
    {Split(*shares) for parts in ((20, 20, 60), (20, 40, 40)) for shares in permutations(parts)}
)


@dataclass(frozen=True, eq=False)
class Parts:
    """Row numbers of the three parts."""

    train: Ints
    validation: Ints
    test: Ints


def split_rows(labels: Bools, split: Split, seed: int) -> Parts:
    """Split each class in the same shares, with at least one row of it in every part.

    The training rows depend on the seed and the training share alone, so splits that agree in
    those can share their fitted models.
    """
    rng = np.random.default_rng(seed)
    by_class = []
    for name, rows in (("positive", np.flatnonzero(labels)), ("negative", np.flatnonzero(~labels))):
        if len(rows) < 3:
            raise InputError(
                f"There are too few rows to split: training, validation and test each need a "
                f"{name} row, and the table has {len(rows)}. Add more {name} rows."
            )
        train_end = min(max(round(len(rows) * split.train / 100), 1), len(rows) - 2)
        test_start = round(len(rows) * (100 - split.test) / 100)
        test_start = min(max(test_start, train_end + 1), len(rows) - 1)
        by_class.append(np.split(rng.permutation(rows), [train_end, test_start]))
    return Parts(*(np.sort(np.concatenate(part)) for part in zip(*by_class, strict=True)))
