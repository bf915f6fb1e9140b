"""Why a rule's results moved: the share of positives, or the scores within a class."""

import math
from dataclasses import dataclass, field

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.checking.estimates import Estimate
from rocviz.core.checking.findings import Standard
from rocviz.core.checking.rows import CELLS, LABELLED, NEGATIVES, POSITIVES, Tally
from rocviz.core.roc.binned import BinnedScores
from rocviz.core.roc.ranking import Ranking
from rocviz.core.rules.base import Rule, ScoreRule
from rocviz.core.stats.mixture import fit_mixture
from rocviz.core.stats.prevalence import MISFIT

_SMALLEST_SHIFT, _SMALLEST_MISFIT = 0.05, 0.02
"""The shares of a class, and of unlabelled rows, that must have crossed some score to matter."""
_MOST_BANDS = 6
_CLASSES = {"negatives": (NEGATIVES, "fpr"), "positives": (POSITIVES, "tpr")}


@dataclass(frozen=True)
class Reference:
    """What a record keeps of the validation rows. `sizes` are what its two classes are worth.

    `ranking` gives the score that the `bins` are of: the rule itself, if that has a threshold.
    """

    rule: Rule
    ranking: ScoreRule | None
    bins: BinnedScores | None
    sizes: tuple[float, float] | None

    @property
    def sign(self) -> int:
        return -1 if self.ranking and self.ranking.operator == "<=" else 1

    def scores(self, tally: Tally) -> Floats:
        assert self.ranking is not None
        columns = tally.source.columns
        return self.ranking.score({m: tally.take(columns[m]) for m in self.ranking.models})


@dataclass(frozen=True)
class Cause:
    """What moved.

    Attributes
    ----------
    prior : the new rows' share of positives; it `is_estimate` if they have no labels.
    prior_moved : whether that is clearly not the decision's, and by more than the tolerance.
    scores_moved : for "negatives" and "positives" that moved, 1 if they now look more positive
        and -1 if less.
    is_mixture : without labels, whether the scores fit a mixture of the validation classes.
        None where the record holds too little to tell.
    """

    prior: Estimate | None
    prior_moved: bool
    scores_moved: dict[str, int] = field(default_factory=dict)
    is_mixture: bool | None = None
    is_estimate: bool = False

    @property
    def kind(self) -> str | None:
        """ "scores" calls for new validation, while "prior" calls for a new threshold at most."""
        if self.scores_moved or self.is_mixture is False:
            return "scores"
        return "prior" if self.prior_moved else None


def cause_of(tally: Tally, standard: Standard, reference: Reference, worse: set[str]) -> Cause:
    """`worse` are the measures that the check has already found to be so."""
    expected, tolerance = standard.expectation.estimates(MISFIT / 4), standard.tolerance
    if not tally.count(LABELLED):
        prior, is_mixture = _mixture(tally, standard, reference)
        stated = standard.expectation.estimates()["prior"]
        moved = prior is not None and bool(prior.moved_from(stated, tolerance))
        return Cause(prior, moved, is_mixture=is_mixture, is_estimate=True)

    seen, moves = standard.observed(tally, MISFIT / 4), {}
    scores = reference.scores(tally) if reference.bins else None
    for place, (name, (cells, rate)) in enumerate(_CLASSES.items()):
        if rate not in seen:
            continue
        if scores is not None and reference.ranking != reference.rule:
            moves[name] = 0  # the rule reads costs too, and those may be what moved its rates
        elif rate in worse:
            moves[name] = 1 if rate == "fpr" else -1
        else:
            moves[name] = seen[rate].moved_from(expected[rate], tolerance)
        if not moves[name] and scores is not None:
            moves[name] = _shift(tally, cells, scores, reference, place)
    moved = bool(seen["prior"].moved_from(expected["prior"], tolerance))
    prior = standard.observed(tally)["prior"]
    return Cause(prior, moved, {name: move for name, move in moves.items() if move})


def _beyond(
    tally: Tally, cells: tuple[int, ...], scores: Floats, cuts: Floats, sign: int
) -> tuple[Floats, float]:
    """The share of these rows at or beyond each cut, and how many rows they are worth."""
    members = tally.members(cells)
    ranking = Ranking.of(scores, members, tally.weights, sign)
    median = ranking.score_at(np.array([0.5]))[0]
    return ranking.mass_at(cuts) / ranking.total, tally.size(sign * scores >= median, members)


def _shift(
    tally: Tally, cells: tuple[int, ...], scores: Floats, reference: Reference, place: int
) -> int:
    """Kolmogorov and Smirnov's test of one class, at the edges of the record's bins."""
    assert reference.bins and reference.sizes
    cuts, rates = reference.bins.rates(reference.sign)
    shares, size = _beyond(tally, cells, scores, cuts, reference.sign)
    gaps = np.append(shares - rates[place], 0)
    gap = float(gaps[np.abs(gaps).argmax()])
    noise = math.sqrt(math.log(4 / MISFIT) / 2 * (1 / size + 1 / reference.sizes[place]))
    return int(math.copysign(1, gap)) if abs(gap) > max(noise, _SMALLEST_SHIFT) else 0


def _mixture(
    tally: Tally, standard: Standard, reference: Reference
) -> tuple[Estimate | None, bool | None]:
    """Without bins, the rule's own threshold makes two: enough for a prior, but not for a test."""
    rule, forecast = reference.ranking, standard.expectation.forecast
    if not (rule and reference.sizes):
        return None, None
    cuts, rates = (
        np.array([reference.sign * rule.threshold]),
        np.array([[forecast.fpr], [forecast.tpr]]),
    )
    if reference.bins:
        cuts, rates = reference.bins.rates(reference.sign)
        kept = _telling_cuts(rates, reference.sizes, tally.count())
        cuts, rates = cuts[kept], rates[:, kept]
    if not len(cuts) or np.allclose(*rates):
        return None, None
    shares, size = _beyond(tally, CELLS, reference.scores(tally), cuts, reference.sign)
    known, new = (-np.diff(each, prepend=1, append=0) for each in (rates[::-1], shares))
    fit = fit_mixture(known, new, np.array(reference.sizes[::-1]), size)
    misfit = np.abs(shares - np.array([1 - fit.prior, fit.prior]) @ rates).max()
    if fit.p_value < MISFIT and misfit > _SMALLEST_MISFIT:
        return Estimate(fit.prior, *fit.interval), False
    return Estimate(fit.prior, *fit.interval), True if len(cuts) > 1 else None


def _telling_cuts(rates: Floats, sizes: tuple[float, float], rows: int) -> list[int]:
    """Those nearest to each class's quantiles, so that every band is well filled."""
    kept: set[int] = set()
    for own, size in zip(rates, sizes, strict=True):
        bands = int(np.clip(min(size, rows) / 12, 2, _MOST_BANDS))
        kept |= {int(np.abs(own - k / bands).argmin()) for k in range(1, bands) if len(own)}
    return sorted(kept)
