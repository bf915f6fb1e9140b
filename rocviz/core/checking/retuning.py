"""A new threshold on the same score, for a share of positives that has moved."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rocviz.core.checking.causes import Reference
from rocviz.core.checking.rows import CELLS, LABELLED, NEGATIVES, POSITIVES, Tally
from rocviz.core.conditions import Conditions
from rocviz.core.methods.limited import NoRuleError, WithinLimits
from rocviz.core.performance import Performance, evaluate
from rocviz.core.roc.binned import BinnedScores
from rocviz.core.roc.ranking import Ranking
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ClassifierSpace, ScoreSpace
from rocviz.core.roc.thresholds import short_threshold
from rocviz.core.rules.base import Rule, ScoreRule
from rocviz.core.rules.threshold import ThresholdRule

_SCORE = "score"
_FEWEST_ROWS = 10


@dataclass(frozen=True)
class Retuning:
    """A rule, and what it and the present one do: on the new rows if `measured`, else forecast."""

    rule: Rule
    after: Performance
    before: Performance
    measured: bool

    @property
    def saving(self) -> float:
        """Per case."""
        return self.before.expected_cost - self.after.expected_cost


def retuned(
    tally: Tally, reference: Reference, method: WithinLimits, at: Conditions
) -> Retuning | None:
    """Chosen on the record's bins, or on labelled new rows where those are more.

    None if there is nothing to choose on, if no threshold meets the limits, or if each case has
    its own costs, of which the record keeps no more than the means.
    """
    rule, bins, sizes = reference.rule, reference.bins, reference.sizes
    if at.per_case or not isinstance(rule, ScoreRule):
        return None
    rarer = min(tally.count(NEGATIVES), tally.count(POSITIVES))
    new = _sample(tally, reference) if rarer >= _FEWEST_ROWS else None
    own = ThresholdRule(_SCORE, rule.operator, rule.threshold)
    try:
        if bins and sizes and rule.threshold in bins.edges and (new is None or rarer < min(sizes)):
            space = _edges(bins, sizes, reference.sign)
            edge = method.fit(space, at)
            chosen = replace(own, threshold=float(edge.model)) if edge.model else edge
            if new is None:
                before = Performance(*space.points[repr(rule.threshold)], at)
                return Retuning(_moved(rule, chosen), evaluate(edge, space, at), before, False)
        elif new is None:
            return None
        else:
            chosen = method.fit(ScoreSpace(new), at)
    except NoRuleError:
        return None
    return Retuning(_moved(rule, chosen), evaluate(chosen, new, at), evaluate(own, new, at), True)


def capped(tally: Tally, reference: Reference, flag_rate: float) -> Rule | None:
    """The most lenient threshold that flags no more than this share of the rows."""
    if not isinstance(reference.rule, ScoreRule):
        return None
    sign = reference.sign
    ranking = Ranking.of(reference.scores(tally), tally.members(CELLS), tally.weights, sign)
    starts = ranking.run_starts()
    within = starts[ranking.mass_from(starts) <= flag_rate * ranking.total]
    if not len(within) or not within[0]:
        return None
    flagged, spared = (sign * ranking.scores[[within[0], within[0] - 1]]).tolist()
    return _at(reference.rule, short_threshold(flagged, spared))


def _sample(tally: Tally, reference: Reference) -> Sample:
    lower = frozenset([_SCORE] if reference.sign < 0 else [])
    scores = {_SCORE: reference.scores(tally)}
    sample = Sample(tally.members(POSITIVES), scores, tally.weights, lower, clusters=tally.clusters)
    unlabelled = tally.count(LABELLED) < tally.count()
    return sample.take(np.flatnonzero(tally.members(LABELLED))) if unlabelled else sample


def _edges(bins: BinnedScores, sizes: tuple[float, float], sign: int) -> ClassifierSpace:
    """Each edge is a classifier, named by its threshold."""
    cuts, (fpr, tpr) = bins.rates(sign)
    return ClassifierSpace(list(map(repr, (sign * cuts).tolist())), fpr, tpr, sizes)


def _moved(rule: ScoreRule, chosen: Rule) -> Rule:
    return _at(rule, chosen.threshold) if isinstance(chosen, ScoreRule) else chosen


def _at(rule: Any, threshold: float) -> Rule:
    moved: Rule = replace(rule, threshold=threshold)
    return moved
