"""One model's exact ROC curve."""

from dataclasses import dataclass

import numpy as np

from rocviz.core.arrays import Floats, Masses
from rocviz.core.lazy import lazy
from rocviz.core.roc.ranking import Ranking
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.thresholds import short_threshold
from rocviz.core.rules.base import Rule
from rocviz.core.rules.constant import FLAG_EVERYBODY
from rocviz.core.rules.threshold import ThresholdRule


@dataclass(frozen=True, eq=False)
class Curve:
    """A model's scores, ranked by class.

    A *cut* is a score times `sign`, so that higher always means positive. The rule at a cut
    flags the rows at or above it.
    """

    model: str
    positives: Ranking
    negatives: Ranking
    sign: int = 1

    def rates_at(self, cuts: Floats) -> tuple[Floats, Floats]:
        """FPR and TPR at each cut."""
        return (
            self.negatives.mass_at(cuts) / self.negatives.total,
            self.positives.mass_at(cuts) / self.positives.total,
        )

    def rates(self, threshold: float) -> tuple[float, float]:
        """FPR and TPR at a threshold on the model's own scale."""
        fpr, tpr = self.rates_at(np.array([self.sign * threshold]))
        return float(fpr[0]), float(tpr[0])

    def rule_at(self, cut: float) -> Rule:
        """The rule that flags the rows at or above `cut`, which is one of the scores."""
        below = [
            float(ranking.scores[position - 1])
            for ranking in (self.positives, self.negatives)
            if (position := int(ranking.scores.searchsorted(cut)))
        ]
        if not below:
            return FLAG_EVERYBODY
        return self.rule(short_threshold(self.sign * float(cut), self.sign * max(below)))

    def rule(self, threshold: float) -> ThresholdRule:
        return ThresholdRule(self.model, ">=" if self.sign > 0 else "<=", threshold)

    @property
    def holds_probabilities(self) -> bool:
        """Whether the scores could be the probability of a positive."""
        classes = self.positives.scores, self.negatives.scores
        return self.sign > 0 and all(scores[0] >= 0 and scores[-1] <= 1 for scores in classes)

    def cuts(self) -> Floats:
        """Every distinct cut, highest first: the order in which the curve is traced."""
        return np.union1d(self.positives.scores, self.negatives.scores)[::-1]

    def frontier(self) -> tuple[Floats, Masses, Masses]:
        """Cuts, false positives and true positives at each positive's score, highest first.

        Any other cut adds false positives and catches nothing more.
        """
        starts = self.positives.run_starts()
        cuts = self.positives.scores[starts]
        return (
            cuts[::-1],
            self.negatives.mass_at(cuts)[::-1],
            self.positives.mass_from(starts)[::-1],
        )

    @lazy
    def auc(self) -> float:
        """Area under the curve: the chance that a positive outranks a negative, ties halved."""
        positives, negatives = self.positives, self.negatives
        starts = positives.run_starts()
        cuts = positives.scores[starts]
        below = negatives.scores.searchsorted(cuts)
        above = below.copy()
        tied = np.flatnonzero(negatives.scores.take(below, mode="clip") == cuts)
        above[tied] = negatives.scores.searchsorted(cuts[tied], "right")
        outranking = (negatives.mass_from(below) + negatives.mass_from(above)) / 2
        caught = -np.diff(positives.mass_from(starts), append=0)
        outranked = 1 - outranking / negatives.total
        return min(1.0, float((caught * outranked).sum() / positives.total))

    def auc_bounds(self) -> tuple[float, float]:
        """Between what the AUC must lie, from a few hundred points whatever the number of rows."""
        fpr, tpr = self.rates_at(self.drawing_cuts(100))
        widths, heights = np.diff(fpr, prepend=0, append=1), np.concatenate(([0], tpr, [1]))
        return float(widths @ heights[:-1]), float(widths @ heights[1:])

    def telling_cuts(self, most: int) -> Floats:
        """Ascending cuts at the positives' scores: all, or about `most`, closest in the tails."""
        scores = self.positives.scores
        if len(scores) <= most:
            return np.unique(scores)
        tail = np.geomspace(0.5, len(scores) / 2, most // 4) / len(scores)
        rare = self.negatives.score_at(np.geomspace(1 / len(self.negatives), 0.5, most // 4))
        shares = np.concatenate((tail, 1 - tail, np.linspace(0, 1, most // 4)))
        above_rare = scores.take(scores.searchsorted(rare, "right"), mode="clip")
        return np.union1d(self.positives.score_at(shares), above_rare)

    def drawing_cuts(self, detail: int) -> Floats:
        """Enough cuts to draw the curve to 1/`detail`, on a linear or a log FPR axis."""
        if len(self.positives) + len(self.negatives) <= 2 * detail:
            return self.cuts()
        even = np.linspace(0, 1, detail + 1)
        rare = np.geomspace(1 / len(self.negatives), 0.1, detail // 2)
        marks = np.concatenate(
            [self.positives.score_at(even), self.negatives.score_at(np.append(even, rare))]
        )
        # With the next score above each mark, a tie keeps the whole of its diagonal.
        above = [
            ranking.scores.take(ranking.scores.searchsorted(marks, "right"), mode="clip")
            for ranking in (self.positives, self.negatives)
        ]
        tied = np.diff(np.sort(marks)) == 0
        next_above = np.minimum(*[np.where(score > marks, score, np.inf) for score in above])
        beside_ties = next_above[np.isin(marks, np.sort(marks)[1:][tied])]
        highest = max(self.positives.scores[-1], self.negatives.scores[-1])
        return np.union1d(marks, np.minimum(beside_ties, highest))[::-1]


def curves_of(sample: Sample) -> dict[str, Curve]:
    """Rank each model's scores. This is the only sort that selection needs."""
    classes = (sample.labels, ~sample.labels)
    curves = {}
    for model, scores in sample.scores.items():
        sign = -1 if model in sample.lower_is_positive else 1
        positives, negatives = (Ranking.of(scores, rows, sample.weights, sign) for rows in classes)
        curves[model] = Curve(model, positives, negatives, sign)
    return curves
