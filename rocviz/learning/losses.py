"""The sampling paper's three measures of a set of probabilities."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rocviz.core.arrays import Bools, Floats, Ints, Masses

MEASURES = {"nce": "NCE", "brier": "Brier score", "auroc": "AUROC"}
"""Names and titles. AUROC is better when higher; the two losses are better when lower."""
SMALLEST_PROBABILITY = 0.001
"""NCE clips the true class's probability here, since a frequency leaf can say 0."""


class Measures(NamedTuple):
    nce: float
    brier: float
    auroc: float


def sign_of(measure: str) -> int:
    """The factor that makes a measure better when lower."""
    return -1 if measure == "auroc" else 1


@dataclass(frozen=True, eq=False)
class Tally:
    """The positives and negatives that were given each probability. The probabilities rise."""

    probabilities: Floats
    positives: Masses
    negatives: Masses

    @classmethod
    def of(cls, node_probabilities: Floats, nodes: Ints, labels: Bools) -> "Tally":
        """Of rows with these `labels` that reached these `nodes` of a tree."""
        rising = np.sort(node_probabilities)  # quicker than np.unique on so few
        probabilities = rising[np.append(True, rising[1:] != rising[:-1])]
        groups = probabilities.searchsorted(node_probabilities)
        counts = np.bincount(2 * groups[nodes] + labels, minlength=2 * len(probabilities))
        return cls(probabilities, counts[1::2], counts[::2])

    def corrected(self, trained: float, prior: float) -> "Tally":
        """With the odds moved from the `trained` prior to `prior`, by Bayes' rule."""
        positive = self.probabilities * prior / trained
        negative = (1 - self.probabilities) * (1 - prior) / (1 - trained)
        return Tally(positive / (positive + negative), self.positives, self.negatives)

    def measures(self, prior: float | None = None) -> Measures:
        """With the classes weighted to `prior`, or as they are. Both must be present.

        NCE is the mean of -ln P(true class), and the Brier score that of (P(positive) - label)².
        In AUROC, a tied pair counts half.
        """
        positives, negatives = self.positives.sum(), self.negatives.sum()
        prior = positives / (positives + negatives) if prior is None else prior
        hits, others = self.positives / positives, self.negatives / negatives
        weights = np.concatenate([prior * hits, (1 - prior) * others])
        right = np.concatenate([self.probabilities, 1 - self.probabilities])
        return Measures(
            nce=float(weights @ -np.log(np.maximum(right, SMALLEST_PROBABILITY))),
            brier=float(weights @ (1 - right) ** 2),
            auroc=float(hits @ (others.cumsum() - others / 2)),
        )
