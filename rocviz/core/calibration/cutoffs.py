"""Which calibrated score to cut at each slope, and where."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from rocviz.core.arrays import Floats, Ints
from rocviz.core.calibration.bins import ClassSizes
from rocviz.core.calibration.calibrator import Calibrator, calibrate
from rocviz.core.calibration.stacking import MOST_MEMBERS, stack, term_of
from rocviz.core.lazy import lazy
from rocviz.core.roc.curves import Curve, curves_of
from rocviz.core.roc.sample import Sample, folds_of
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.core.roc.thresholds import short_threshold
from rocviz.core.rules.base import Rule
from rocviz.core.rules.blend import Blend, BlendRule
from rocviz.core.rules.constant import FLAG_EVERYBODY, FLAG_NOBODY

TOTAL = "total"
_FOLDS = 5
_LEVELS = np.linspace(-18.5, 18.5, 297)
"""The logs of the slopes at which the scores are compared: from about 1e-8 to 1e8."""
_BORDERS = (_LEVELS[:-1] + _LEVELS[1:]) / 2
_CLEARLY = 1.0
"""The standard errors by which another score must beat the favourite."""
_LEEWAY = 0.004
"""A threshold may miss the evidence asked for by this much, so as to have fewer digits."""


@dataclass(frozen=True, eq=False)
class CalibratedScore:
    """A calibrated score. `rule` takes a threshold on its own scale, which is `sign` × cut."""

    calibrator: Calibrator
    sign: int
    rule: Callable[[float], Rule]

    def rule_from(self, evidence: float) -> Rule:
        """The rule that flags the cases with at least this evidence."""
        if evidence >= self.calibrator.evidence[-1]:
            return FLAG_NOBODY
        if evidence <= self.calibrator.evidence[0]:
            return FLAG_EVERYBODY
        flagged, spared = (
            self.sign * self.calibrator.cut_for(evidence + leeway) for leeway in (_LEEWAY, -_LEEWAY)
        )
        return self.rule(short_threshold(flagged, spared))


class Cutoffs:
    """The first score is the favourite. It yields only at slopes where it clearly costs more."""

    def __init__(self, scores: Sequence[CalibratedScore], sizes: ClassSizes) -> None:
        self.scores = scores
        fpr, tpr = np.array([e.calibrator.rates_at(_LEVELS) for e in scores]).swapaxes(0, 1)
        slopes = np.exp(_LEVELS)
        cost = 1 - tpr + slopes * fpr
        variance = _variance(tpr, sizes.positives) + slopes**2 * _variance(fpr, sizes.negatives)
        margin = cost[0] - cost - _CLEARLY * np.sqrt(variance[0] + variance)
        margin[0] = 0
        self.winners = margin.argmax(axis=0)

    def rule_at(self, slope: float) -> Rule:
        evidence = math.log(slope) if slope > 0 else -math.inf
        winner = int(self.winners[_BORDERS.searchsorted(evidence, "right")])
        return self.scores[winner].rule_from(evidence)

    def marks(self) -> Floats:
        """A few hundred slopes, closest together where the rule's rates change fastest."""
        winners = [self.scores[k].calibrator for k in sorted(set(self.winners.tolist()))]
        ends = np.array([fit.evidence[[0, -1]] for fit in winners])
        at_bins = np.sort(np.concatenate([fit.at(fit.bins.centres) for fit in winners]))
        levels = (
            np.linspace(ends.min(), ends.max(), 120),
            at_bins[:: 1 + len(at_bins) // 130],
            ends[0],
            _BORDERS[np.diff(self.winners) != 0],
        )
        slopes: Floats = np.exp(np.concatenate(levels).clip(_LEVELS[0], _LEVELS[-1]))
        return slopes


def _variance(rate: Floats, size: float) -> Floats:
    """Of a rate, allowing for one unseen mistake."""
    return (rate * (1 - rate) + 1 / size) / size


class Calibration:
    """Each model's calibrator, and the two contests built on them. The blend is fitted on use."""

    def __init__(self, sample: Sample, curves: Mapping[str, Curve]) -> None:
        self._sample = sample
        self.sizes = ClassSizes.of(sample)
        fits = calibrate(list(curves.values()), self.sizes)
        self.calibrators = dict(zip(curves, fits, strict=True))
        self.ranked = sorted(zip(curves.values(), fits, strict=True), key=lambda pair: pair[1].loss)

    @lazy
    def single(self) -> Cutoffs:
        """Among the models, with the lowest log-loss as favourite."""
        scores = [CalibratedScore(fit, curve.sign, curve.rule) for curve, fit in self.ranked]
        return Cutoffs(scores, self.sizes)

    @lazy
    def _stacked(self) -> tuple[Blend, Calibrator] | None:
        return stack(self._sample, self.ranked[:MOST_MEMBERS], self.sizes)

    @property
    def blend(self) -> Blend | None:
        """None where only one model earns a weight."""
        return self._stacked and self._stacked[0]

    @lazy
    def blended(self) -> Cutoffs:
        """Among the blend and the models, with the blend as favourite."""
        if self._stacked is None:
            return self.single
        blend, calibrator = self._stacked
        favourite = CalibratedScore(calibrator, 1, partial(BlendRule, blend, ">="))
        return Cutoffs([favourite, *self.single.scores], self.sizes)

    def scorer(self, *, blended: bool, model: str | None = None) -> Blend:
        """Tables from scores to evidence: the blend's, or this model's, or the best model's."""
        if blended and self.blend:
            return self.blend
        curve, calibrator = next(pair for pair in self.ranked if model in (None, pair[0].model))
        return Blend((term_of(curve, calibrator, 1, 0),))

    @lazy
    def _folds(self) -> list[tuple[Ints, "Calibration"]] | None:
        """Each fold's rows, and a calibration on the others. None if a class is too small."""
        folds, found = folds_of(self._sample, _FOLDS), []
        for fold in range(_FOLDS):
            rest = np.flatnonzero(folds != fold)
            if np.count_nonzero(self._sample.labels[rest]) in (0, len(rest)):
                return None
            fitting = self._sample.take(rest)
            found.append((np.flatnonzero(folds == fold), Calibration(fitting, curves_of(fitting))))
        return found

    def cross_fitted(self, *, blended: bool, model: str | None = None) -> Floats | None:
        """Each row's evidence by a `scorer` that never saw it."""
        if self._folds is None:
            return None
        totals = np.empty(len(self._sample))
        for rows, calibration in self._folds:
            scorer = calibration.scorer(blended=blended, model=model)
            totals[rows] = scorer.total(
                {m: self._sample.scores[m].take(rows) for m in scorer.models}
            )
        return totals

    @lazy
    def totals(self) -> ScoreSpace:
        return space_of(self._sample, self.scorer(blended=True).total(self._sample.scores))

    @lazy
    def cross_fitted_totals(self) -> ScoreSpace | None:
        totals = self.cross_fitted(blended=True)
        return None if totals is None else space_of(self._sample, totals)


def space_of(sample: Sample, totals: Floats) -> ScoreSpace:
    """The same rows, with one model called `TOTAL`."""
    return ScoreSpace(replace(sample, scores={TOTAL: totals}, lower_is_positive=frozenset()))


_FITTED: WeakKeyDictionary[ScoreSpace, Calibration] = WeakKeyDictionary()


def calibration_of(space: ScoreSpace) -> Calibration:
    """Fitted once, and freed with the space."""
    return _FITTED.get(space) or _FITTED.setdefault(space, Calibration(space.sample, space.curves))
