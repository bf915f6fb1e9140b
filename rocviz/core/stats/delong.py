"""The uncertainty of AUCs measured on the same rows (DeLong, DeLong and Clarke-Pearson, 1988)."""

import math
from dataclasses import dataclass

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.calibration.bins import ClassSizes
from rocviz.core.errors import InputError
from rocviz.core.roc.ranking import Ranking, sort_order
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.core.stats.binomial import Interval, Z, clopper_pearson
from rocviz.core.stats.sizes import sizes_near


@dataclass(frozen=True, eq=False)
class AucEstimates:
    """The models' AUCs and their covariance. `smaller_class` is its effective size."""

    auc: Floats
    covariance: Floats
    smaller_class: float

    def interval(self, model: int) -> Interval:
        """DeLong's normal interval, cut off at 0 and 1."""
        auc, reach = float(self.auc[model]), Z * math.sqrt(self.covariance[model, model])
        return max(0.0, auc - reach), min(1.0, auc + reach)

    def cautious_interval(self, model: int) -> Interval:
        """An interval that also holds in small samples and near 1, where DeLong's is too short.

        It treats the AUC as a share among as many cases as would give the same variance, after
        allowing for an unseen case of the smaller class that is ranked wholly wrongly.
        """
        auc, variance = float(self.auc[model]), float(self.covariance[model, model])
        unseen = 1 / self.smaller_class
        size = (auc * (1 - auc) + unseen) / (variance + unseen**2)
        (low, high), normal = clopper_pearson(auc, size), self.interval(model)
        return min(low, normal[0]), max(high, normal[1])

    def paired_test(self, first: int, second: int) -> tuple[float, float] | None:
        """z and the two-sided p-value. None where the AUCs differ but no spread can be seen."""
        difference = float(self.auc[first] - self.auc[second])
        apart = self.covariance[first, first] + self.covariance[second, second]
        variance = apart - 2 * self.covariance[first, second]
        if variance <= 1e-13 * apart:
            return (0.0, 1.0) if abs(difference) < 1e-12 else None
        z = difference / math.sqrt(variance)
        return z, math.erfc(abs(z) / math.sqrt(2))


def delong(space: ScoreSpace) -> AucEstimates:
    """In O(n log n) for each model.

    With weights, each row's influence on the AUC is scaled by its share of its class's weight:
    the usual linearised variance for sampling weights, and DeLong's own when they are equal.
    With clusters, the influences are summed within each (Obuchowski, 1997).
    """
    sample = space.sample
    auc = np.array([curve.auc for curve in space.curves.values()])
    covariance = np.zeros((len(auc), len(auc)))
    clusters = sample.clusters
    by_cluster = np.zeros((len(auc), 0 if clusters is None else clusters.max() + 1))
    for positive in (True, False):
        rows = np.flatnonzero(sample.labels == positive)
        if len(rows) < 2:
            raise InputError(
                f"Comparing AUCs needs at least two {'positives' if positive else 'negatives'}, "
                "and there is only one. Add more rows."
            )
        influence = np.empty((len(auc), len(rows)))
        for model, curve in enumerate(space.curves.values()):
            order, ascending = sort_order(curve.sign * sample.scores[curve.model].take(rows))
            above = _share_above(curve.negatives if positive else curve.positives, ascending)
            influence[model, order] = (1 - above if positive else above) - auc[model]
        if sample.weights is None:
            influence /= len(rows)
        else:
            influence *= sample.weights[rows] / sample.weights[rows].sum()
        influence *= math.sqrt(len(rows) / (len(rows) - 1))
        if clusters is None:
            covariance += influence @ influence.T
        else:
            units = max(len(np.unique(clusters[rows])), 2)
            influence *= math.sqrt(units / (units - 1) * (len(rows) - 1) / len(rows))
            by_cluster += [
                np.bincount(clusters[rows], own, by_cluster.shape[1]) for own in influence
            ]
    if clusters is not None:
        smaller = min(sizes_near(space, space.hull.rule(len(space.hull) // 2)))
        return AucEstimates(auc, by_cluster @ by_cluster.T, smaller)
    sizes = ClassSizes.of(sample)
    return AucEstimates(auc, covariance, min(sizes.positives, sizes.negatives))


def _share_above(others: Ranking, ascending: Floats) -> Floats:
    """The share of the other class above each score, with ties halved."""
    starts = others.scores.searchsorted(ascending)
    masses = others.mass_from(starts).astype(float)
    tied = np.flatnonzero(others.scores.take(starts, mode="clip") == ascending)
    masses[tied] = (masses[tied] + others.mass_at(ascending[tied], "right")) / 2
    shares: Floats = masses / others.total
    return shares
