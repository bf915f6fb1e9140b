"""Judging sampling levels by cross-validation, with the work shared between all who ask."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from rocviz.core.arrays import Bools, Floats, Ints
from rocviz.core.errors import InputError
from rocviz.core.lazy import lazy
from rocviz.learning.c45.columns import Columns
from rocviz.learning.c45.tree import SortedRows, Tree
from rocviz.learning.losses import Measures, Tally, sign_of
from rocviz.learning.resampling.grid import SMOTE, Level, walk
from rocviz.learning.resampling.smote import smote

Learner = Callable[[Columns, Bools, Columns], Floats]
"""From training rows and their labels to the probability that each of some others is positive."""


def stratified_folds(labels: Bools, folds: int, rng: np.random.Generator) -> Ints:
    """Each row's fold."""
    shuffled = rng.permutation(len(labels))
    fold_of = np.empty(len(labels), dtype=np.intp)
    fold_of[shuffled[labels[shuffled].argsort(kind="stable")]] = np.arange(len(labels)) % folds
    return fold_of


class Pool:
    """Training rows, resampled once for every level.

    The shuffled negatives come first, then the positives, then all synthetic rows. So a level
    is a range of rows: undersampling moves its start, and SMOTE its end.
    """

    def __init__(
        self, columns: Columns, labels: Bools, neighbours: int, rng: np.random.Generator
    ) -> None:
        negatives = columns.take(rng.permutation(np.flatnonzero(~labels)))
        positives = columns.take(labels)
        synthetic = smote(positives, SMOTE[-1] // 100, neighbours, rng)
        values = np.hstack([negatives.values, positives.values, synthetic])
        self.negatives, self.positives = negatives.values.shape[1], positives.values.shape[1]
        self.columns = Columns(values, columns.levels)
        self.labels = np.arange(values.shape[1]) >= self.negatives

    @lazy
    def rows(self) -> SortedRows:
        return SortedRows(self.columns, self.labels)

    def span(self, level: Level) -> tuple[int, int]:
        kept = max(round(self.negatives * level.negatives / 100), 1)
        added = round(self.positives * level.smote / 100)
        return self.negatives - kept, self.negatives + self.positives + added

    def tree(self, level: Level) -> Tree:
        return self.rows.grow(*self.span(level))

    def sample(self, level: Level) -> tuple[Columns, Bools]:
        rows = np.arange(*self.span(level))
        return self.columns.take(rows), self.labels[rows]


@dataclass(frozen=True)
class Choice:
    """A wrapper's level, and the cross-validated score of each level that it tried, in order."""

    level: Level
    path: dict[Level, float]


class Search:
    """One training set's inner folds. A level's trees serve every guide and both kinds of leaf."""

    def __init__(
        self,
        columns: Columns,
        labels: Bools,
        *,
        folds: int,
        neighbours: int,
        rng: np.random.Generator,
    ) -> None:
        rarer = min(int(labels.sum()), int((~labels).sum()))
        if rarer < 2:
            raise InputError(
                f"The wrapper cross-validates, so each class needs 2 rows or more, and one class "
                f"has {rarer}. Add rows of that class."
            )
        fold_of = stratified_folds(labels, min(folds, rarer), rng)
        self.folds = [
            (
                Pool(columns.take(~held), labels[~held], neighbours, rng),
                columns.take(held),
                labels[held],
            )
            for held in (fold_of == fold for fold in range(fold_of.max() + 1))
        ]
        self.whole = Pool(columns, labels, neighbours, rng)
        self._scores: dict[Level, list[Measures]] = {}

    def choose(self, guide: str, *, laplace: bool) -> Choice:
        def score(level: Level) -> float:
            if level not in self._scores:
                self._scores[level] = self._cross_validated(level)
            return float(getattr(self._scores[level][bool(laplace)], guide))

        return _walked(guide, score)

    def choose_for(self, learner: Learner, guide: str) -> Choice:
        """The same search, with any learner in the tree's place."""

        @cache
        def score(level: Level) -> float:
            tallies = (
                Tally.of(learner(*pool.sample(level), held_out), np.arange(len(labels)), labels)
                for pool, held_out, labels in self.folds
            )
            return float(np.mean([getattr(tally.measures(), guide) for tally in tallies]))

        return _walked(guide, score)

    def _cross_validated(self, level: Level) -> list[Measures]:
        """The mean over the folds, for frequency leaves and then for Laplace leaves."""
        by_fold = []
        for pool, held_out, labels in self.folds:
            tree = pool.tree(level)
            nodes = tree.apply(held_out)
            leaves = (tree.probabilities(laplace=laplace) for laplace in (False, True))
            by_fold.append([Tally.of(kind, nodes, labels).measures() for kind in leaves])
        return [Measures(*means) for means in np.mean(by_fold, axis=0)]


def _walked(guide: str, score: Callable[[Level], float]) -> Choice:
    best, visited = walk(lambda level: sign_of(guide) * score(level))
    return Choice(best, {level: score(level) for level in visited})
