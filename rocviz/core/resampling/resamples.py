"""Stratified resamples of the validation rows."""

from collections.abc import Iterator

import numpy as np

from rocviz.core.arrays import Bools, Ints
from rocviz.core.conditions import Conditions, Metric
from rocviz.core.lazy import lazy
from rocviz.core.performance import evaluate
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.core.rules.base import Rule


class Strata:
    """A sample with its positives first, so that each class is a slice."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample.take(np.argsort(~sample.labels, kind="stable"))
        self.positives = int(np.count_nonzero(sample.labels))

    def resamples(self, count: int, seed: int) -> Iterator["Resample"]:
        """Each class keeps its size, and all models share the rows. Clusters are drawn whole."""
        rng = np.random.default_rng(seed)
        classes = (0, self.positives), (self.positives, len(self.sample))
        for _ in range(count):
            if self.sample.clusters is None:
                drawn = [rng.integers(start, stop, stop - start) for start, stop in classes]
                yield Resample(self, np.concatenate(drawn))
            else:
                yield Resample(self, self._whole_clusters(self.sample.clusters, rng))

    def _whole_clusters(self, clusters: Ints, rng: np.random.Generator) -> Ints:
        """Clusters are drawn among those that hold the same classes, so that neither is lost."""
        labels = self.sample.labels
        classes = (np.bincount(clusters, labels) > 0) + 2 * (np.bincount(clusters, ~labels) > 0)
        counts = np.zeros(len(classes), np.intp)
        for held in np.unique(classes[classes > 0]):
            members = np.flatnonzero(classes == held)
            counts[members] = drawn_counts(len(members), 1, rng)[0]
        return np.arange(len(labels)).repeat(counts[clusters])


def drawn_counts(size: int, replicates: int, rng: np.random.Generator) -> Ints:
    """How often each resample holds each of `size` things."""
    drawn = rng.integers(size, size=(replicates, size)) + size * np.arange(replicates)[:, None]
    return np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)


class Resample:
    """The `rows` drawn, and how many times each row of the strata was."""

    def __init__(self, strata: Strata, rows: Ints) -> None:
        self.strata, self.rows = strata, rows
        self.counts = np.bincount(rows, minlength=len(strata.sample))
        self._left_out = self.counts == 0
        self._left_out_masses = self._class_masses(self._left_out)

    @lazy
    def space(self) -> ScoreSpace:
        return ScoreSpace(self.strata.sample.take(self.rows))

    def out_of_bag_cost(self, rule: Rule, at: Conditions, metric: Metric) -> float:
        if at.per_case is None or not all(self._left_out_masses):
            return at.cost(metric, *self.out_of_bag_rates(rule))
        return evaluate(rule, self.strata.sample.take(np.flatnonzero(self._left_out)), at).cost(
            metric
        )

    def out_of_bag_rates(self, rule: Rule) -> tuple[float, float]:
        """FPR and TPR on the rows not drawn; NaN for a class that has none."""
        sample = self.strata.sample
        flagged = self._class_masses(sample.flags(rule) & self._left_out)
        fpr, tpr = (
            part / whole if whole else np.nan
            for part, whole in zip(flagged, self._left_out_masses, strict=True)
        )
        return fpr, tpr

    def _class_masses(self, marked: Bools) -> list[float]:
        weights = self.strata.sample.weights
        classes = slice(self.strata.positives, None), slice(self.strata.positives)
        if weights is None:
            return [int(np.count_nonzero(marked[rows])) for rows in classes]
        return [float((weights[rows] * marked[rows]).sum()) for rows in classes]
