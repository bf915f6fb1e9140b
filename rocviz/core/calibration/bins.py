"""A curve summarised in a bounded number of bins, so that fitting does not grow with the rows."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from rocviz.core.arrays import Floats, Ints
from rocviz.core.curves import Curve
from rocviz.core.sample import Sample

HUGE = 1e300
"""Scores beyond this count as infinite, so that no difference overflows."""
_SMOOTHING = 0.5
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

    Curves of the same rows get the same number of bins, and ties leave some of them empty.
    A small class has a bin for each row. A large one has the narrowest bins in its tails.
    """

    lowest: Floats
    highest: Floats
    positives: Floats
    negatives: Floats

    @classmethod
    def of(cls, curve: Curve, sizes: ClassSizes) -> "Bins":
        classes = (curve.positives, curve.negatives)
        edges = np.concatenate([c.scores[_graded_ranks(len(c))] for c in classes])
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
        return cls(*_finite(np.array([np.minimum(lowest, highest), highest])), *counts)

    @property
    def centres(self) -> Floats:
        return self.lowest + (self.highest - self.lowest) / 2

    def occupied(self) -> "Bins":
        kept = np.flatnonzero(self.positives + self.negatives)
        return Bins(
            self.lowest[kept], self.highest[kept], self.positives[kept], self.negatives[kept]
        )


@cache
def _sine_shares(count: int) -> Floats:
    return np.sin(np.linspace(0, np.pi / 2, count)) ** 2


def _graded_ranks(rows: int) -> Ints:
    count = 64 if rows < 5000 else 160
    if rows <= count:
        return np.arange(rows)
    return np.rint(_sine_shares(count) * (rows - 1)).astype(np.intp)


def _finite(ends: Floats) -> Floats:
    """Infinite cuts moved in to just beyond the finite ones."""
    if ends[0, 0] > -HUGE and ends[-1, -1] < HUGE:
        return ends
    finite = ends[abs(ends) < HUGE]
    low, high = (finite.min(), finite.max()) if finite.size else (0.0, 0.0)
    margin = max(high - low, abs(low), abs(high)) / 4 or 1.0
    return np.where(abs(ends) < HUGE, ends, np.where(ends > 0, high + margin, low - margin))
