"""Whether unlabelled scores could be a mixture of a model's two validation classes."""

from typing import NamedTuple

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.calibration.bins import ClassSizes
from rocviz.core.roc.curves import Curve
from rocviz.core.stats.binomial import Interval, Z

_MOST_BANDS = 12


class MixtureFit(NamedTuple):
    """The share of positives that fits best, with its 95% interval, and how well it fits."""

    prior: float
    interval: Interval
    p_value: float


def mixture_p_value(curve: Curve, sizes: ClassSizes, scores: Floats) -> float:
    """A chi-squared test on bands of score, which allows for the noise in all three samples."""
    cuts = curve.sign * scores[~np.isnan(scores)]
    classes = (curve.positives, curve.negatives)
    counts = np.array([sizes.positives, sizes.negatives])
    marks = []
    for ranking, size in zip(classes, counts, strict=True):
        bands = int(np.clip(min(size, len(cuts)) / 12, 2, _MOST_BANDS / 2))
        marks.append(ranking.score_at(np.arange(1, bands) / bands))
    inner = np.unique(np.concatenate(marks))
    # A band ends just above its mark, and a mark that many rows tie on is a band of its own.
    tied = sum(c.mass_at(inner) / c.total - c.mass_at(inner, "right") / c.total for c in classes)
    below_ties = np.nextafter(inner[np.asarray(tied) > 0.2], -np.inf)
    edges = np.union1d(inner, below_ties)

    above = [ranking.mass_at(edges, "right") / ranking.total for ranking in classes]
    known = -np.diff(above, prepend=1, append=0)
    new = np.bincount(edges.searchsorted(cuts), minlength=len(edges) + 1) / len(cuts)
    return fit_mixture(known, new, counts, len(cuts)).p_value


def fit_mixture(known: Floats, new: Floats, counts: Floats, cases: float) -> MixtureFit:
    """From each band's share of the positives and the negatives (`known`), and of `new` cases."""
    from scipy.special import chdtrc

    occupied = np.count_nonzero(known.sum(axis=0) + new)

    priors = np.linspace(0, 1, 21)
    for _ in range(4):
        misfits = _misfits(priors, known, new, counts, cases)
        best = int(misfits.argmin())
        prior, least = float(priors[best]), float(misfits[best])
        priors = np.linspace(priors[max(best - 1, 0)], priors[min(best + 1, 20)], 21)
    # The fitted prior may be held at 0 or 1, so no degree of freedom is taken off for it.
    p_value = float(chdtrc(max(occupied - 1, 1), least))
    steps = np.geomspace(1e-5, 1, 200)
    around = np.concatenate((prior * (1 - steps), [prior], prior + (1 - prior) * steps))
    near = around[_misfits(around, known, new, counts, cases) <= least + Z**2]
    return MixtureFit(prior, (float(near.min()), float(near.max())), p_value)


def _misfits(priors: Floats, known: Floats, new: Floats, counts: Floats, cases: float) -> Floats:
    """Pearson's statistic at each prior, with variances from the nearest shares that fit it."""
    mixture = np.stack([priors, 1 - priors], axis=1)[..., None]
    gap = new - (mixture * known).sum(axis=1)
    fitted_known, fitted_new = known, new
    for _ in range(6):
        known_variance = _variance(fitted_known, counts[:, None])
        new_variance = _variance(fitted_new, np.array(cases))
        pull = gap / (new_variance + (mixture**2 * known_variance).sum(axis=1))
        fitted_known = known + mixture * known_variance * pull[:, None]
        fitted_new = new - new_variance * pull
    misfits: Floats = (gap * pull).sum(axis=1)
    return misfits


def _variance(shares: Floats, size: Floats) -> Floats:
    """With half a row more in each band, since an empty one is not known to be empty."""
    variance: Floats = (shares.clip(0) + 0.5 / size) / size
    return variance
