"""How much better a rule looks on the rows that chose it than it will on new ones.

This is Harrell's bootstrap: choose again on each resample, and compare that pick's rates there with
its rates on all the rows. The same difference for one fixed rule averages zero, and is subtracted
to steady the estimate.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary, ref

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.calibration.cutoffs import calibration_of
from rocviz.core.lazy import lazy
from rocviz.core.resampling.resamples import Strata, drawn_counts
from rocviz.core.roc.curves import Curve
from rocviz.core.roc.ranking import sort_order
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ClassifierSpace, RocSpace, ScoreSpace
from rocviz.core.rules.base import Rule
from rocviz.core.rules.constant import FLAG_NOBODY, ConstantRule
from rocviz.core.stats.sizes import sizes_near

Losses = Callable[[Floats, Floats, Floats, Floats], Floats]
"""From some points' FPR and TPR, and the same in each resample, to each resample's losses.
Those of points that are not allowed are infinite."""

_REPLICATES, _REFITS = 120, 30
_CUTS = 240
_MOST_WORK = 20_000_000
"""Rows times models times resamples. Past this, a class is resampled in bins, model by model."""
_MOST_ROWS = 4_000
_MODELS_REFITTED = 10


class Resampled:
    """What is drawn once for a space, and then serves any conditions."""

    def __init__(self, space: RocSpace) -> None:
        self._space = ref(space)

    @lazy
    def points(self) -> tuple[Floats, Floats, Floats, Floats]:
        """FPR and TPR of the rules that could be chosen, and the same in each resample."""
        space, rng = self._space(), np.random.default_rng(0)
        assert space is not None and space.class_sizes is not None
        if isinstance(space, ClassifierSpace):
            sizes, rates = space.class_sizes, (space.fpr, space.tpr)
            moved = [
                rng.binomial(max(round(n), 1), rate, (_REPLICATES, len(rate))) / max(round(n), 1)
                for n, rate in zip(sizes, rates, strict=True)
            ]
            return *rates, moved[0], moved[1]
        assert isinstance(space, ScoreSpace)
        sizes = sizes_near(space, space.hull.rule(len(space.hull) // 2))
        cuts = _hopeful_cuts(space, sizes)
        fpr, tpr = np.hstack([curve.rates_at(own) for curve, own in cuts.items()])
        moved = [_moved_rates(space.sample, cuts, side, sizes[side], rng) for side in (False, True)]
        return fpr, tpr, moved[0], moved[1]

    @lazy
    def refits(self) -> tuple[ScoreSpace, list[ScoreSpace]]:
        """A bounded part of the rows and of the models, and resamples of that."""
        space = self._space()
        assert isinstance(space, ScoreSpace)
        part = thinned(space.sample, _MOST_ROWS)
        if len(space.models) > _MODELS_REFITTED:
            kept = [curve.model for curve, _ in calibration_of(space).ranked[:_MODELS_REFITTED]]
            scores = {model: part.scores[model] for model in kept}
            part = replace(
                part, scores=scores, lower_is_positive=part.lower_is_positive & set(kept)
            )
        return ScoreSpace(part), [each.space for each in Strata(part).resamples(_REFITS, seed=0)]


_DRAWN: WeakKeyDictionary[RocSpace, Resampled] = WeakKeyDictionary()


def resampled(space: RocSpace) -> Resampled:
    return _DRAWN.get(space) or _DRAWN.setdefault(space, Resampled(space))


def search_optimism(space: RocSpace, rule: Rule, losses: Losses) -> Floats:
    """By how much FPR and TPR stand to rise, for a rule that had the least loss of all points."""
    fpr, tpr, moved_fpr, moved_tpr = resampled(space).points
    every = losses(fpr, tpr, moved_fpr, moved_tpr)
    replicates = np.flatnonzero(np.isfinite(every.min(axis=1)))
    if not len(replicates):
        return np.zeros(2)
    picks, (x, y) = every[replicates].argmin(axis=1), space.rates(rule)
    own = int(np.hypot(fpr - x, tpr - y).argmin())
    return np.array(
        [
            np.mean(rate[picks] - moved[replicates, picks] - rate[own] + moved[replicates, own])
            for rate, moved in ((fpr, moved_fpr), (tpr, moved_tpr))
        ]
    )


def refit_optimism(
    space: ScoreSpace,
    fit: Callable[[ScoreSpace], Rule | None],
    measure: Callable[[Sample, Rule], Sequence[float]] = Sample.rates,
) -> Floats:
    """The same for any way of fitting a rule, by fitting it again.

    `measure` gives figures of the negatives and of the positives in turn, by default the rates.
    """
    part, resamples = resampled(space).refits
    fixed = fit(part) or FLAG_NOBODY
    on_all, gaps = np.array(measure(part.sample, fixed)), []
    for resample in resamples:
        if (rule := fit(resample)) and not isinstance(rule, ConstantRule):
            there = np.subtract(measure(resample.sample, rule), measure(resample.sample, fixed))
            gaps.append(measure(part.sample, rule) - on_all - there)
    # Optimism falls about in step with the rows.
    shares = np.divide(_class_rows(part.sample), _class_rows(space.sample))
    optimism: Floats = np.mean(gaps or [0 * on_all], axis=0) * np.resize(shares, len(on_all))
    return optimism


def thinned(sample: Sample, most: int) -> Sample:
    """At most `most` rows of each class, at random."""
    rng, classes = np.random.default_rng(0), (~sample.labels, sample.labels)
    kept = [rng.choice(rows, min(most, len(rows)), False) for rows in map(np.flatnonzero, classes)]
    return sample.take(np.sort(np.concatenate(kept)))


def _class_rows(sample: Sample) -> tuple[int, int]:
    positives = int(np.count_nonzero(sample.labels))
    return len(sample) - positives, positives


def _hopeful_cuts(space: ScoreSpace, sizes: tuple[float, float]) -> dict[Curve, Floats]:
    """Each model's cuts, less those that another rule beats by more than luck could undo."""
    cuts = {curve: curve.telling_cuts(_CUTS) for curve in space.curves.values()}
    rates = {curve: curve.rates_at(own) for curve, own in cuts.items()}
    x, y = np.hstack(list(rates.values()))
    order = x.argsort()
    best_so_far = np.concatenate(([0], np.maximum.accumulate(y[order])))
    for curve, (fpr, tpr) in rates.items():
        luck = [
            2.5 * np.sqrt((r * (1 - r) + 1 / n) / n) for r, n in zip((fpr, tpr), sizes, strict=True)
        ]
        rivals = best_so_far[x[order].searchsorted(fpr - luck[0])]
        cuts[curve] = cuts[curve][tpr + luck[1] >= rivals]
    return {curve: own for curve, own in cuts.items() if len(own)}


def _moved_rates(
    sample: Sample, cuts: dict[Curve, Floats], positive: bool, size: float, rng: np.random.Generator
) -> Floats:
    """One class's rate at each cut, in each resample."""
    count = _class_rows(sample)[positive]
    rates = []
    if count > _MOST_ROWS or count * len(cuts) * _REPLICATES > _MOST_WORK:
        for curve, own in cuts.items():
            ranking = curve.positives if positive else curve.negatives
            shares = -np.diff(ranking.mass_at(own) / ranking.total, prepend=1, append=0).clip(max=0)
            drawn = rng.multinomial(round(size), shares[::-1] / shares.sum(), _REPLICATES)
            rates.append(drawn.cumsum(axis=1)[:, -2::-1] / round(size))
        return np.hstack(rates)
    rows = np.flatnonzero(sample.labels == positive)
    units = (
        np.arange(count)
        if sample.clusters is None
        else np.unique(sample.clusters[rows], return_inverse=True)[1]
    )
    masses = drawn_counts(int(units.max()) + 1, _REPLICATES, rng).T[units].astype(float)
    if sample.weights is not None:
        masses *= sample.weights[rows, None]
    for curve, own in cuts.items():
        order, descending = sort_order(-curve.sign * sample.scores[curve.model][rows])
        running = np.vstack([np.zeros(_REPLICATES), masses[order].cumsum(axis=0)])
        rates.append((running[descending.searchsorted(-own, "right")] / running[-1]).T)
    return np.hstack(rates)
