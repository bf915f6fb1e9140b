"""Rough CPU seconds for the steps of a study, from a table's shape alone.

The constants are for one core of a recent server, on normal features with noisy labels, which is
slow going for trees and for neighbour searches. `benchmarks/estimates.py` holds them to the clock.
"""

import math
from dataclasses import dataclass

import pandas as pd

from rocviz.data.catalog import entry_named
from rocviz.data.dataset import MAX_LEVELS, Dataset
from rocviz.study.plan import UPLOAD

_TYPICAL_COLUMNS = (16, 16, 0)
_LARGE_SETS = {"adult": (14, 6, 98), "forest-cover": (10, 10, 0), "mammography": (6, 6, 0)}
"""Columns, numeric columns and levels of the built-in sets whose width matters most."""
_WIDEST_FOR_KD_TREE = 15
"""scikit-learn searches wider tables by brute force, which is far quicker than a wide tree."""


@dataclass(frozen=True)
class Shape:
    """`levels` counts the columns that one-hot encoding makes of the categories."""

    rows: int
    positives: int
    columns: int
    numbers: int
    levels: int

    @classmethod
    def of(cls, name: str, upload: Dataset | None) -> "Shape":
        if name != UPLOAD:
            entry = entry_named(name)
            return cls(entry.rows, entry.positives, *_LARGE_SETS.get(name, _TYPICAL_COLUMNS))
        if upload is None:
            return cls(2, 1, *_TYPICAL_COLUMNS)
        kinds = list(upload.features.dtypes)
        categories = [kind.categories for kind in kinds if isinstance(kind, pd.CategoricalDtype)]
        levels = sum(min(len(each), MAX_LEVELS) for each in categories)
        numbers = len(kinds) - len(categories)
        return cls(len(upload), int(upload.labels.sum()), len(kinds), numbers, levels)

    @property
    def width(self) -> int:
        return self.numbers + self.levels

    def handling(self) -> float:
        """Encoding the table, and copying its rows about."""
        return self.rows * (1e-8 * self.numbers + 1e-7 * self.levels)

    def model(self, name: str | None, trained: float, scored: float) -> float:
        """A fit and its scores. A model that is not known here is taken to be like a forest."""
        match name:
            case "knn":
                return 0.003 + self.search(scored, among=trained)
            case "lr" | "bayes" | "c45":
                return 0.003 + 4e-8 * trained * self.width
            case "tree":
                return 0.002 + 7.5e-8 * self._sorting(trained)
            case "boosting":
                return 0.04 + 1.5e-6 * self._sorting(trained)
        return self.forest(trained)

    def forest(self, rows: float) -> float:
        tried = math.isqrt(self.width) / self.width
        return 0.07 + 5e-6 * tried * self._sorting(rows) * math.pow(max(1, rows / 20_000), 0.15)

    def _sorting(self, rows: float) -> float:
        """A column of zeros and ones sorts in a fraction of the time."""
        return rows * math.log2(rows + 2) * (self.numbers + 0.06 * self.levels)

    def search(self, rows: float, *, among: float) -> float:
        """Finding the nearest neighbours of `rows`: quadratic, unless the table is narrow."""
        if self.width > _WIDEST_FOR_KD_TREE:
            return rows * among * (1.4e-9 + 3.5e-11 * self.width)
        pruned = 4e-7 * math.pow(1.76, self.width) * math.pow(among / 20_000, 0.3)
        return rows * min(pruned, 9e-10 * self.width * among)

    def smote_near_miss(self, tested: float, ratio: float) -> tuple[float, float]:
        """The seconds that one shifted test set takes, and its number of synthetic rows."""
        share = self.positives / self.rows
        if ratio == 1 or ratio * share >= 1:
            return 0.0, 0.0
        before, after = (share, ratio * share) if ratio > 1 else (1 - share, 1 - ratio * share)
        grown, final = tested * before, tested * after
        near_miss = self.search(max(tested - grown, final), among=final)
        return 0.003 + self.search(grown, among=grown) + near_miss, final - grown

    def wrappers(self) -> float:
        """One fold of the sampling study. SMOTE searches among the positives."""
        depth = math.pow(max(1, self.rows / 20_000), 0.2)
        growing = 1e-6 * (self.rows + 2 * self.positives) * depth
        searching = 1.5e-10 * self.positives**2 * min(1, self.columns / 12) ** 2
        return 0.05 + (growing + searching) * self.columns
