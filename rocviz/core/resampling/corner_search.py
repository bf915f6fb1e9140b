"""The corner selectors' picks on many resamples, from a single sort of each model.

The best of all points is a corner of the hull, so no hull is built. And whatever rows are
drawn, the best point is reached by a cut just under one of the sample's runs of positives.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from rocviz.core.arrays import Bools, Floats, Masses
from rocviz.core.methods.selectors import CornerSelector
from rocviz.core.resampling.resamples import Resample, Strata
from rocviz.core.roc.curves import Curve
from rocviz.core.roc.ranking import sort_order
from rocviz.core.roc.thresholds import short_threshold
from rocviz.core.rules.base import Rule
from rocviz.core.rules.constant import FLAG_EVERYBODY, FLAG_NOBODY
from rocviz.core.ties import winner

_NAMED = (FLAG_NOBODY, FLAG_EVERYBODY)


@dataclass(frozen=True, eq=False)
class ResampledPoints:
    """The named rules, then each model's cuts in turn, placed by one resample."""

    fpr: Floats
    tpr: Floats
    prior: float
    resample: Resample


class _SortedModel:
    def __init__(self, curve: Curve, strata: Strata) -> None:
        self.curve = curve
        self.order, self.ascending = sort_order(curve.sign * strata.sample.scores[curve.model])
        positive = self.order < strata.positives
        cuts = np.unique(self.ascending[positive])
        negatives_flagged = _at_or_above(self.ascending[~positive], cuts)
        # A cut is beaten by the next one down if that flags no more negatives.
        useful = np.diff(negatives_flagged, prepend=len(positive)) < 0
        self.cuts = cuts[useful]
        self._threshold = lru_cache(4096)(short_threshold)

    def rule(self, cut: int, counts: Masses) -> Rule:
        """The threshold goes in the gap between the drawn rows on either side of the cut."""
        flagged = int(self.ascending.searchsorted(self.cuts[cut]))
        spared = flagged - 1
        while not counts[self.order[flagged]]:
            flagged += 1
        while not counts[self.order[spared]]:
            spared -= 1
        sides = (self.curve.sign * float(self.ascending[row]) for row in (flagged, spared))
        return self.curve.rule(self._threshold(*sides))


def _at_or_above(ascending: Floats, cuts: Floats) -> Masses:
    return len(ascending) - ascending.searchsorted(cuts)


class _ClassRates:
    """One class's rate at every point: a running total of its rows, in each model's order."""

    def __init__(self, models: list[_SortedModel], members: Bools, weighted: bool) -> None:
        size = np.count_nonzero(members)
        self._descending = np.zeros((len(models), size + 1), np.intp)
        self._running = np.zeros(self._descending.shape, float if weighted else np.intp)
        places = [np.array([0, size])]
        for k, model in enumerate(models):
            own = members[model.order]
            self._descending[k, 1:] = model.order[own][::-1]
            places.append(k * (size + 1) + _at_or_above(model.ascending[own], model.cuts))
        self._places = np.concatenate(places)

    def rates(self, masses: Masses) -> tuple[Floats, float]:
        """The rates, and the class's total mass."""
        running = masses.take(self._descending, out=self._running, mode="clip")
        running[:, 0] = 0
        running.cumsum(axis=1, out=running)
        total = float(running[0, -1])
        return running.take(self._places) / total, total


class CornerSearch:
    def __init__(self, strata: Strata, curves: list[Curve]) -> None:
        labels, self._weights = strata.sample.labels, strata.sample.weights
        self._models = [_SortedModel(curve, strata) for curve in curves]
        self._starts = np.cumsum([len(_NAMED), *(len(model.cuts) for model in self._models)])
        self._classes = [
            _ClassRates(self._models, members, self._weights is not None)
            for members in (~labels, labels)
        ]

    def points(self, resample: Resample) -> ResampledPoints:
        masses = resample.counts if self._weights is None else resample.counts * self._weights
        (fpr, negatives), (tpr, positives) = (own.rates(masses) for own in self._classes)
        return ResampledPoints(fpr, tpr, positives / (positives + negatives), resample)

    def pick(self, points: ResampledPoints, selector: CornerSelector, slope: float) -> Rule:
        point = winner(selector.loss(points, slope, points.prior), points.fpr)
        if point < len(_NAMED):
            return _NAMED[point]
        model = int(self._starts.searchsorted(point, "right")) - 1
        return self._models[model].rule(point - self._starts[model], points.resample.counts)
