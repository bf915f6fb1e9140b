"""A table to train on: built in, simulated or uploaded."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from rocviz.core.arrays import Bools, Floats, Ints
from rocviz.core.lazy import lazy

MAX_LEVELS = 100
"""One-hot encoding keeps this many levels of a category; the rarer ones share a column."""
MOST_ONE_HOT_CELLS = 5_000_000


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows of features, each column float64 or categorical, and their labels.

    Only an upload can have gaps (NaN) among its numbers, `gap_words` that its file wrote for
    them, `clusters` (a code for each row's patient, say) or columns of `costs`. The studies know
    of none of these.
    """

    name: str
    features: pd.DataFrame
    labels: Bools
    gap_words: tuple[str, ...] = ()
    clusters: Ints | None = None
    costs: Mapping[str, Floats] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def prior(self) -> float:
        return float(self.labels.mean())

    @lazy
    def levels(self) -> dict[str, list[str]]:
        """Those of each categorical column."""
        categorical = self.features.select_dtypes("category")
        return {str(name): column.cat.categories.tolist() for name, column in categorical.items()}

    @property
    def one_hot_width(self) -> int:
        sizes = [min(len(levels), MAX_LEVELS) for levels in self.levels.values()]
        return self.features.shape[1] - len(sizes) + sum(sizes)

    @property
    def is_one_hot(self) -> bool:
        """Whether the table is small enough for the pages to give each level a column."""
        return len(self) * self.one_hot_width <= MOST_ONE_HOT_CELLS

    @lazy
    def has_gap(self) -> Bools:
        """Which rows lack a number."""
        return self.features.isna().any(axis=1).to_numpy()

    @property
    def for_studies(self) -> "Dataset":
        """The complete rows, each taken to be independent. Always the same object."""
        plain = self.clusters is None and not (self.costs or self.has_gap.any())
        return self if plain else self._complete

    @lazy
    def _complete(self) -> "Dataset":
        features = self.features[~self.has_gap].reset_index(drop=True)
        for name in features.select_dtypes("category"):
            features[name] = features[name].cat.remove_unused_categories()
        return Dataset(self.name, features, self.labels[~self.has_gap], self.gap_words)
