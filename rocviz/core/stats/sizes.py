"""How many independent rows a weighted or clustered sample is worth."""

import numpy as np

from rocviz.core.arrays import Bools, Floats, Ints
from rocviz.core.calibration.bins import effective_size
from rocviz.core.roc.spaces import RocSpace, ScoreSpace
from rocviz.core.rules.base import Rule, ScoreRule
from rocviz.core.stats.binomial import TAIL

_FEWEST_BEYOND = 10
"""A share's spread is judged where at least this many rows lie on each side of the threshold."""


def share_size(
    flags: Bools, weights: Floats | None, clusters: Ints | None, tail: float = TAIL
) -> float:
    """The size of a plain sample whose share would vary as much (Korn and Graubard, 1998).

    It is at most Kish's size, and smaller again where few clusters leave the spread in doubt.
    """
    from scipy.special import ndtri, stdtrit

    mass = np.ones(len(flags)) if weights is None else weights
    mass = mass / mass.sum()
    size, share = effective_size(mass), float(mass @ flags)
    deviations = mass * (flags - share)
    if clusters is not None:
        mass, deviations = (
            np.bincount(clusters, each).astype(float) for each in (mass, deviations)
        )
    units = effective_size(mass)
    variance = float(deviations @ deviations) * units / max(units - 1, 1)
    varies = flags.any() and not flags.all()
    size = min(size, share * (1 - share) / max(variance, 1e-300) if varies else units)
    if clusters is not None:
        size = max(size * (ndtri(tail) / stdtrit(max(units - 1, 1), tail)) ** 2, min(size, units))
    return max(float(size), 1.0)


def sizes_near(space: RocSpace, rule: Rule, tail: float = TAIL) -> tuple[float, float]:
    """What the negatives and the positives are worth, for rates such as this rule's.

    A refitted model's rates stray from those of its folds, so their rows are worth less.
    """
    negatives, positives = _design_sizes(space, rule, tail)
    growth = min(space.sample.refit_growth, 2) if isinstance(space, ScoreSpace) else 1
    return max(negatives / growth, min(negatives, 1)), max(positives / growth, min(positives, 1))


def _design_sizes(space: RocSpace, rule: Rule, tail: float) -> tuple[float, float]:
    """The spread at one threshold is itself noisy, so this takes the worst of a few."""
    assert space.class_sizes is not None
    if not isinstance(space, ScoreSpace) or space.sample.is_plain:
        return space.class_sizes
    sample, curve = space.sample, space.curves[space.models[0]]
    scores = sample.scores[curve.model]
    if isinstance(rule, ScoreRule):
        curve, scores = space.curve_of(rule), rule.score(sample.scores)
    sizes = []
    classes = (~sample.labels, curve.negatives), (sample.labels, curve.positives)
    for (members, ranking), rate in zip(classes, space.rates(rule), strict=True):
        rows = np.flatnonzero(members)
        edge = min(_FEWEST_BEYOND / len(rows), 0.5)
        near = min(max(rate, edge), 1 - edge)
        cuts = np.unique(ranking.score_at(np.array([near, (near + 0.5) / 2, 0.5])))
        own = curve.sign * scores.take(rows)
        weights, clusters = sample.design(rows)
        sizes.append(min(share_size(own >= cut, weights, clusters, tail) for cut in cuts))
    return sizes[0], sizes[1]


def prior_size(space: RocSpace) -> float:
    """What the rows are worth for their own share of positives."""
    assert space.class_sizes is not None
    if not isinstance(space, ScoreSpace) or space.sample.is_plain:
        return sum(space.class_sizes)
    return share_size(space.sample.labels, space.sample.weights, space.sample.clusters)
