"""A curve summarised in a bounded number of bins, so that fitting does not grow with the rows."""

from dataclasses import dataclass

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.roc.curves import Curve
from rocviz.core.roc.ranking import Ranking
from rocviz.core.roc.sample import Sample

HUGE = 1e300
"""Scores beyond this count as infinite, so that no difference overflows."""
_SMOOTHING = 0.2
"""The rows of each class taken to belong to the other. Platt takes a whole one."""


@dataclass(frozen=True)
class ClassSizes:
    """How many rows' worth of information each class holds."""

    positives: float
    negatives: float

    @classmethod
    def of(cls, sample: Sample) -> "ClassSizes":
        if sample.weights is None:
            positives = int(np.count_nonzero(sample.labels))
            return cls(positives, len(sample) - positives)
        return cls(*(effective_size(sample.weights[of]) for of in (sample.labels, ~sample.labels)))

    @property
    def log_odds(self) -> float:
        return float(np.log(self.positives / self.negatives))

    def softened(self, positives: Floats, negatives: Floats) -> Floats:
        """Positives after Platt's smoothing of the labels, which keeps separable fits finite."""
        lost, gained = (
            _SMOOTHING / (size + 2 * _SMOOTHING) for size in (self.positives, self.negatives)
        )
        return positives * (1 - lost) + negatives * gained


def effective_size(weights: Floats) -> float:
    """Kish's effective sample size, which does not depend on the weights' unit."""
    relative = weights / weights.max()
    return float(relative.sum() ** 2 / np.square(relative).sum())


@dataclass(frozen=True, eq=False)
class Bins:
    """Ascending bins: the lowest and highest cut in each, made finite, and its rows by class.

    None is empty. A small class has a bin for each row, and a large one narrow bins in its tails.
    """

    lowest: Floats
    highest: Floats
    positives: Floats
    negatives: Floats

    @classmethod
    def of(cls, curve: Curve, sizes: ClassSizes) -> "Bins":
        classes = (curve.positives, curve.negatives)
        edges = np.concatenate([_edges(ranking) for ranking in classes])
        edges.sort()
        # A repeated edge marks a tie, which gets a bin to itself.
        repeated = np.flatnonzero((edges[1:] == edges[:-1]) & (edges[1:] < HUGE)) + 1
        edges[repeated] = np.nextafter(edges[repeated], np.inf)
        lowest, highest, counts = np.append(edges[1:], np.inf), edges, []
        for ranking, size in zip(classes, (sizes.positives, sizes.negatives), strict=True):
            starts = np.concatenate((ranking.scores.searchsorted(edges), [len(ranking)]))
            from_here = ranking.mass_from(starts)
            counts.append((from_here[:-1] - from_here[1:]) * (size / ranking.total))
            filled = starts[1:] > starts[:-1]
            first, last = ranking.scores.take([starts[:-1], starts[1:] - 1], mode="clip")
            lowest = np.where(filled, np.minimum(lowest, first), lowest)
            highest = np.where(filled, np.maximum(highest, last), highest)
        kept = np.flatnonzero(counts[0] + counts[1])
        ends = _finite(np.array([lowest[kept], highest[kept]]))
        return cls(ends[0], ends[1], counts[0][kept], counts[1][kept])

    @property
    def centres(self) -> Floats:
        return self.lowest + (self.highest - self.lowest) / 2


_FEW_SHARES, _MANY_SHARES = (np.sin(np.linspace(0, np.pi / 2, n)[:-1]) ** 2 for n in (64, 160))


def _edges(ranking: Ranking) -> Floats:
    shares = _FEW_SHARES if len(ranking) < 5000 else _MANY_SHARES
    if len(ranking) <= len(shares):
        return ranking.scores
    return np.append(ranking.score_at(shares), ranking.scores[0])


def _finite(ends: Floats) -> Floats:
    """Infinite cuts moved in to just beyond the finite ones."""
    if ends[0, 0] > -HUGE and ends[-1, -1] < HUGE:
        return ends
    finite = ends[abs(ends) < HUGE]
    low, high = (finite.min(), finite.max()) if finite.size else (0.0, 0.0)
    margin = max(high - low, abs(low), abs(high)) / 4 or 1.0
    return np.where(abs(ends) < HUGE, ends, np.where(ends > 0, high + margin, low - margin))
