"""How often cases are positive, against how likely they were said to be."""

from dataclasses import dataclass

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.calibration.bins import effective_size
from rocviz.core.calibration.cutoffs import calibration_of
from rocviz.core.calibration.logistic import chance
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.core.stats.binomial import clopper_pearson
from rocviz.core.stats.sizes import share_size

_MOST_BANDS = 10


@dataclass(frozen=True, eq=False)
class Reliability:
    """Bands of rows from the least suspect to the most, at the validation data's own prior.

    `observed` is each band's share of positives, between `low` and `high`. `before` is its mean
    score, or None for scores that are no probabilities, and `after` its calibrated probability.
    """

    model: str
    rows: list[int]
    observed: Floats
    low: Floats
    high: Floats
    before: Floats | None
    after: Floats


def reliability(space: ScoreSpace, model: str) -> Reliability:
    """Bands hold about as many rows as each other, and tied scores stay together."""
    sample, curve = space.sample, space.curves[model]
    cuts = curve.sign * sample.scores[model]
    count = min(max(len(sample) // 10, 2), _MOST_BANDS)
    edges = np.sort(cuts)[np.arange(1, count) * len(cuts) // count]
    # A tie that spans two edges is a band of its own.
    spanning = edges[1:][edges[1:] == edges[:-1]]
    band_of = edges.searchsorted(cuts, "right") + spanning.searchsorted(cuts)
    bands = [np.flatnonzero(band_of == band) for band in np.flatnonzero(np.bincount(band_of))]
    weights = np.ones(len(sample)) if sample.weights is None else sample.weights

    def means(values: Floats) -> Floats:
        return np.array([np.average(values[rows], weights=weights[rows]) for rows in bands])

    log_odds = np.log(weights[sample.labels].sum() / weights[~sample.labels].sum())
    after = chance(calibration_of(space).calibrators[model].at(cuts) + log_odds)
    stated = cuts - min(curve.sign, 0)
    observed = means(sample.labels.astype(float))
    sizes = (
        effective_size(weights[rows])
        if sample.clusters is None
        else share_size(sample.labels[rows], *sample.design(rows))
        for rows in bands
    )
    low, high = np.array(list(map(clopper_pearson, observed.tolist(), sizes))).T
    before = means(stated) if stated.min() >= 0 and stated.max() <= 1 else None
    return Reliability(model, list(map(len, bands)), observed, low, high, before, means(after))
