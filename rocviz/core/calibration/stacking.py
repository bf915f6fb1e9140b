"""Weighing several models' evidence into one blend."""

from collections.abc import Sequence

import numpy as np

from rocviz.core.arrays import Bools, Floats, Ints
from rocviz.core.calibration.bins import Bins, ClassSizes
from rocviz.core.calibration.calibrator import Calibrator
from rocviz.core.calibration.logistic import fit_logistic
from rocviz.core.roc.curves import Curve, curves_of
from rocviz.core.roc.sample import Sample
from rocviz.core.rules.blend import Blend, Term

MOST_MEMBERS = 5
_TEMPERATURE = 0.35
"""Each nat of log-loss above the best model's lowers the log of a starting weight by this."""
_PRECISION = 40.0
"""How firmly the weights are held to where they start."""
_LEAST_WEIGHT = 0.01
_SHORT_TABLE = 20
_POINTS_TOLERANCE = 0.04
_DRAWN_ROWS = 12_000
_HARD_ROWS = 1_000

Member = tuple[Curve, Calibrator]


def stack(
    sample: Sample, members: Sequence[Member], sizes: ClassSizes
) -> tuple[Blend, Calibrator] | None:
    """The blend of `members`, best first, and the calibrator of its totals.

    None where only one of them earns a weight.
    """
    labels, scores, masses = _fitting_rows(sample, [curve for curve, _ in members], sizes)
    evidence = np.array([fit.at(curve.sign * scores[curve.model]) for curve, fit in members])
    losses = np.array([fit.loss for _, fit in members])
    softened = sizes.softened(masses * labels, masses * ~labels)
    kept = list(range(len(members)))
    while len(kept) > 1:
        start = np.exp(-_TEMPERATURE * (losses[kept] - losses[kept].min()))
        mean = np.concatenate(([sizes.log_odds], start / start.sum()))[None]
        design = np.concatenate((np.ones((1, len(labels))), evidence[kept]))[None]
        precision = np.full(mean.shape, _PRECISION)
        intercept, *weights = fit_logistic(design, softened, masses, mean, precision)[0][0]
        if min(weights) >= _LEAST_WEIGHT:
            break
        del kept[int(np.argmin(weights))]
    else:
        return None

    offset = (intercept - sizes.log_odds) / len(kept)
    terms = [term_of(*members[m], weight, offset) for m, weight in zip(kept, weights, strict=True)]
    blend = Blend(tuple(terms))
    bins = Bins.of(curves_of(Sample(labels, {"": blend.total(scores)}, masses))[""], sizes)
    reach = np.array([sum(extreme(term.points) for term in terms) for extreme in (min, max)])
    return blend, Calibrator.through(reach, reach, bins, 0).corrected(sizes)


def term_of(curve: Curve, fit: Calibrator, weight: float, offset: float) -> Term:
    """The member's table on its own scale, in numbers short enough to read."""
    if len(fit.cuts) > _SHORT_TABLE:
        fit = fit.simplified(_POINTS_TOLERANCE / weight)
    scores = (curve.sign * fit.cuts)[:: curve.sign]
    points = (weight * fit.evidence + offset)[:: curve.sign].round(3) + 0.0
    gaps = np.diff(scores, prepend=-np.inf, append=np.inf)
    room = np.minimum(np.minimum(gaps[:-1], gaps[1:]), 1e300)
    # Rounding moves each score by a small part of the gap to its neighbours, so none meet.
    places = (2 - np.floor(np.log10(room))).astype(int)
    short = [
        round(s, digits) + 0.0 for s, digits in zip(scores.tolist(), places.tolist(), strict=True)
    ]
    return Term(curve.model, tuple(short), tuple(points.tolist()))


def _fitting_rows(
    sample: Sample, curves: Sequence[Curve], sizes: ClassSizes
) -> tuple[Bools, dict[str, Floats], Floats]:
    """Labels, scores and masses of a bounded set of rows that stands for the sample."""
    rows, masses = [], []
    for positive, size in ((True, sizes.positives), (False, sizes.negatives)):
        own, mass = _class_rows(sample, curves, positive)
        if sample.weights is not None:
            mass *= sample.weights[own]
        rows.append(own)
        masses.append(mass / mass.sum() * size)
    chosen = np.concatenate(rows)
    scores = {curve.model: sample.scores[curve.model][chosen] for curve in curves}
    return sample.labels[chosen], scores, np.concatenate(masses)


def _class_rows(sample: Sample, curves: Sequence[Curve], positive: bool) -> tuple[Ints, Floats]:
    """Rows of one class, and how many each stands for.

    Of a large class, those that some model gets most wrong are all kept, since they settle the
    rule at extreme slopes. The rest are drawn at random.
    """
    in_class = sample.labels == positive
    count = np.count_nonzero(in_class)
    if count <= 2 * _DRAWN_ROWS:
        return np.flatnonzero(in_class), np.ones(count)
    hard = np.zeros(len(sample), bool)
    share = np.array(1 - _HARD_ROWS / count if positive else _HARD_ROWS / count)
    for curve in curves:
        cut = (curve.positives if positive else curve.negatives).score_at(share)
        beyond = np.less if positive == (curve.sign > 0) else np.greater
        hard |= beyond(sample.scores[curve.model], curve.sign * cut)
    rows, counts = zip(_thinned(in_class & hard), _thinned(in_class & ~hard), strict=True)
    return np.concatenate(rows), np.concatenate(counts)


def _thinned(members: Bools) -> tuple[Ints, Floats]:
    """A row at random from each of many equal stretches, which no order of the rows can bias."""
    rows = np.flatnonzero(members)
    if len(rows) <= _DRAWN_ROWS:
        return rows, np.ones(len(rows))
    stride = len(rows) / _DRAWN_ROWS
    places = (np.arange(_DRAWN_ROWS) + np.random.default_rng(0).random(_DRAWN_ROWS)) * stride
    return rows[places.astype(np.intp)], np.full(_DRAWN_ROWS, stride)
