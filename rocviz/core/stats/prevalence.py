"""The share of positives among unlabelled cases, supposing that only that share has changed.

The estimate is Saerens' EM on calibrated scores. The interval does not rely on the calibration: any
statistic's mean among those cases is a mixture of its two class means, which bounds the share.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rocviz.core.arrays import Floats, Ints
from rocviz.core.calibration.bins import ClassSizes
from rocviz.core.calibration.cutoffs import calibration_of
from rocviz.core.calibration.logistic import chance
from rocviz.core.errors import InputError
from rocviz.core.numbers import percent
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import RocSpace, ScoreSpace, with_rows
from rocviz.core.stats.binomial import Interval, Z
from rocviz.core.stats.mixture import mixture_p_value

MISFIT = 0.01
"""The p-value under which the scores are said to fit no mixture."""
_WIDE = 0.5


@dataclass(frozen=True)
class PriorEstimate:
    """The estimate with its 95% interval, all strictly between 0 and 1, from `models`' scores."""

    prior: float
    low: float
    high: float
    rows: int
    rows_dropped: int
    models: tuple[str, ...]
    fit_p_value: float

    @property
    def sentence(self) -> str:
        dropped = f" {self.rows_dropped:,} without scores were left out." * bool(self.rows_dropped)
        return (
            f"About {percent(self.prior, 3)} of the {self.rows:,} unlabelled cases are positive "
            f"(95% interval {percent(self.low)} to {percent(self.high)}), going by "
            f"{', '.join(self.models)}.{dropped}"
        )

    @property
    def warnings(self) -> tuple[str, ...]:
        if self.fit_p_value < MISFIT:
            return (
                "These scores do not look like any mixture of the validation data's positives and "
                "negatives. More than the prior has changed, so trust neither this estimate nor "
                "the rule's rates there: label some of the new cases.",
            )
        if self.high - self.low > _WIDE:
            return (
                "This says little about the prior. More validation rows, more unlabelled cases or "
                "a model that separates the classes better would narrow it.",
            )
        return ()


class _Mean(NamedTuple):
    value: float
    variance: float


def estimate_prior(validation: RocSpace, unlabelled: Mapping[str, Floats]) -> PriorEstimate:
    """From float64 scores with NaN for gaps.

    Raises
    ------
    InputError
        If there are no scores, or no model tells the classes apart.
    """
    space = with_rows(validation, "Estimating the prior")
    models, evidence_of = _best_evidence(space, unlabelled)
    new = evidence_of(unlabelled)
    new, given = new[~np.isnan(new)], len(new)
    known, sizes = evidence_of(space.sample.scores), calibration_of(space).sizes

    floor = 0.5 / (len(new) + 1)
    prior = min(max(likeliest_prior(new), floor), 1 - floor)
    means = _means(space.sample, sizes, known, new, prior)
    if means[1].value - means[2].value < 1e-9:
        raise InputError(
            "No model tells the validation data's classes apart, so unlabelled scores say "
            "nothing about the prior. State the prior, or use a better model."
        )
    low, high = _fieller(*means)
    p_values = [mixture_p_value(space.curves[m], sizes, unlabelled[m]) for m in models]
    return PriorEstimate(
        prior,
        max(min(low, 1 - 6 * floor, prior), floor / 10),
        min(max(high, 6 * floor, prior), 1 - floor / 10),
        len(new),
        given - len(new),
        models,
        min(1.0, len(models) * min(p_values)),
    )


def likeliest_prior(evidence: Floats) -> float:
    """The prior at which Saerens' EM comes to rest, given each case's log likelihood ratio.

    EM itself creeps where positives are rare, so its fixed point is found by bisection.
    """
    counts, edges = np.histogram(evidence.clip(-30, 30), bins=60_000, range=(-30, 30))
    levels, counts = ((edges[:-1] + edges[1:]) / 2)[counts > 0], counts[counts > 0]
    low, high = -25.0, 25.0
    for _ in range(40):
        odds = (low + high) / 2
        prior = 1 / (1 + math.exp(-odds))
        rises = counts @ chance(levels + odds) > prior * len(evidence)
        low, high = (odds, high) if rises else (low, odds)
    return prior


def _best_evidence(
    space: ScoreSpace, unlabelled: Mapping[str, Floats]
) -> tuple[tuple[str, ...], Callable[[Mapping[str, Floats]], Floats]]:
    """The blend if the cases have all its scores, and otherwise the best model that they have."""
    present = {model: ~np.isnan(scores) for model, scores in unlabelled.items()}
    usable = [pair for pair in calibration_of(space).ranked if np.any(present.get(pair[0].model))]
    if not usable:
        raise InputError(
            f"The unlabelled cases have no scores from {', '.join(space.models)}. "
            "Give rows with the same score columns as the validation data."
        )
    curve, calibrator = usable[0]
    blend = calibration_of(space).blend
    if blend and all(
        model in present and present[model][present[curve.model]].all() for model in blend.models
    ):
        return blend.models, blend.total

    def evidence(scores: Mapping[str, Floats]) -> Floats:
        own = scores[curve.model]
        return np.where(np.isnan(own), np.nan, calibrator.at(curve.sign * own))

    return (curve.model,), evidence


def _means(
    sample: Sample, sizes: ClassSizes, known: Floats, new: Floats, prior: float
) -> list[_Mean]:
    """The mean statistic of the new cases, the positives and the negatives, near `prior`."""
    # These odds weigh each class by the noise that it brings, which gives the least variance.
    odds = (prior / len(new) + prior**2 / sizes.positives) / (
        (1 - prior) / len(new) + (1 - prior) ** 2 / sizes.negatives
    )
    known, new = (chance(evidence + math.log(odds)) for evidence in (known, new))
    groups: list[tuple[Floats, Floats | None, Ints | None]] = [(new, None, None)]
    for rows in (sample.labels, ~sample.labels):
        groups.append((known[rows], *sample.design(np.flatnonzero(rows))))
    means = []
    for values, weights, clusters in groups:
        shares = (
            np.full(len(values), 1 / len(values)) if weights is None else weights / weights.sum()
        )
        mean = float(shares @ values)
        # A sample may just have missed its rare, extreme cases: allow for one.
        unseen = max(known.max() - mean, mean - known.min()) * shares.max()
        deviations = shares * (values - mean)
        if clusters is not None:
            deviations = np.bincount(clusters, deviations)
        means.append(_Mean(mean, float(deviations @ deviations + unseen**2)))
    return means


def _fieller(mixed: _Mean, positive: _Mean, negative: _Mean) -> Interval:
    """The priors at which the mixture of the class means is within chance of the mixed mean."""
    rise, span = mixed.value - negative.value, positive.value - negative.value
    square = span**2 - Z**2 * (positive.variance + negative.variance)
    if square <= 0:
        return 0.0, 1.0
    middle = (rise * span - Z**2 * negative.variance) / square
    constant = (rise**2 - Z**2 * (mixed.variance + negative.variance)) / square
    reach = math.sqrt(max(middle**2 - constant, 0))
    return middle - reach, middle + reach
