"""Cross-validation as a kind of split, and the fits that either kind calls for."""

import re
from dataclasses import dataclass

import numpy as np

from rocviz.core.arrays import Bools, Floats, Ints
from rocviz.core.errors import InputError
from rocviz.data.dataset import Dataset
from rocviz.learning.split import Parts, Split, split_rows

MOST_FOLDS = 20


@dataclass(frozen=True)
class CrossValidation:
    """Folds of all rows but a percentage kept back for testing. Written as "cv5" or "cv5-20"."""

    folds: int = 5
    test: int = 0

    def __post_init__(self) -> None:
        if not (2 <= self.folds <= MOST_FOLDS and 0 <= self.test <= 80):
            raise InputError(
                f"The split is {self}. Use 2 to {MOST_FOLDS} folds, and at most 80% for testing."
            )

    def __str__(self) -> str:
        return f"cv{self.folds}-{self.test}" if self.test else f"cv{self.folds}"


AnySplit = Split | CrossValidation
CROSS_VALIDATIONS = (CrossValidation(), CrossValidation(test=20), CrossValidation(test=40))


def parse_split(text: str) -> AnySplit:
    if found := re.fullmatch(r"cv(\d+)(?:-(\d+))?", text.strip()):
        return CrossValidation(int(found[1]), int(found[2] or 0))
    return Split.parse(text)


@dataclass(frozen=True, eq=False)
class Step:
    """One fit of a model: the rows that it learns from, and those that it then scores."""

    train: Ints
    scored: Ints


@dataclass(frozen=True, eq=False)
class Schedule:
    """The fits of each model. `final` is the one to deploy, and `folds` score its own rows."""

    parts: Parts
    final: Step
    folds: tuple[Step, ...] = ()

    @property
    def refit_growth(self) -> float:
        """How many times the rows of a fold's fit the final one has."""
        return len(self.folds) / (len(self.folds) - 1) if self.folds else 1.0


def schedule_for(dataset: Dataset, split: AnySplit, seed: int) -> Schedule:
    """Each part has both classes, and a cluster's rows are never parted."""
    labels, clusters = dataset.labels, dataset.clusters
    if isinstance(split, Split):
        if clusters is None:
            parts = split_rows(labels, split, seed)
        else:
            places = _places(labels, clusters, seed)
            part = np.searchsorted([split.train, 100 - split.test], 100 * places)
            parts = Parts(*(_with_both_classes(labels, part == number) for number in range(3)))
        return Schedule(parts, Step(parts.train, np.union1d(parts.validation, parts.test)))

    places = _places(labels, np.arange(len(labels)) if clusters is None else clusters, seed)
    # A class's last place is always kept back, so that even a tiny test part has both.
    cut = min(1 - split.test / 100, places[labels].max(), places[~labels].max())
    is_test = places >= (cut if split.test else 1)
    train, test = _with_both_classes(labels, ~is_test), np.flatnonzero(is_test)
    fold = (places / (cut if split.test else 1) * split.folds).astype(np.intp)
    folds = tuple(
        Step(_with_both_classes(labels, ~is_test & ~held), np.flatnonzero(held))
        for held in (~is_test & (fold == number) for number in np.unique(fold[train]))
    )
    return Schedule(Parts(train, train, test), Step(train, test), folds)


def _places(labels: Bools, clusters: Ints, seed: int) -> Floats:
    """Each row's place between 0 and 1: its cluster's, in a random order.

    The negative, the mixed and the positive clusters are each spread evenly, so that any range
    of places is a stratified sample.
    """
    _, cluster_of = np.unique(clusters, return_inverse=True)
    share = np.bincount(cluster_of, labels) / np.bincount(cluster_of)
    rng, places = np.random.default_rng(seed), np.empty(len(share))
    for stratum in (share == 0, (share > 0) & (share < 1), share == 1):
        count = np.count_nonzero(stratum)
        places[stratum] = (rng.permutation(count) + 0.5) / max(count, 1)
    return places[cluster_of]


def _with_both_classes(labels: Bools, chosen: Bools) -> Ints:
    for name, members in (("positive", labels), ("negative", ~labels)):
        if not (chosen & members).any():
            raise InputError(
                f"This split leaves a part without a {name} row: there are too few of them, or "
                f"they belong to too few clusters. Choose another split, or add {name} rows."
            )
    return np.flatnonzero(chosen)
