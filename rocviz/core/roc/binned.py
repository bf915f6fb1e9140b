"""Each class's scores in bins: what a record keeps of them, in place of rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.roc.curves import Curve
from rocviz.core.rules.base import ScoreRule

_BINS_A_CLASS = 32
_FEWEST_ROWS = 5


@dataclass(frozen=True)
class BinnedScores:
    """The count, or the weight, of each class's scores below, between and above rising `edges`.

    `model` is None for a blend's totals. A score on an edge is in the bin on its positive side.
    """

    model: str | None
    edges: list[float]
    negatives: list[float]
    positives: list[float]

    @classmethod
    def of(cls, curve: Curve, model: str | None, threshold: float | None = None) -> Self:
        """Bins follow both classes' quantiles, and `threshold` is one of the edges."""
        classes = curve.negatives, curve.positives
        marks: list[float] = []
        for ranking in classes:
            bins = min(len(ranking) // _FEWEST_ROWS + 1, _BINS_A_CLASS)
            marks += ranking.score_at(np.sin(np.arange(1, bins) / bins * np.pi / 2) ** 2).tolist()
        # Edges lie in the gaps between scores, so that none is a row's own.
        found = [r.threshold for r in map(curve.rule_at, marks) if isinstance(r, ScoreRule)]
        edges = np.unique(found if threshold is None else [*found, threshold])
        edges = edges[np.isfinite(edges)]
        cuts = (curve.sign * edges)[:: curve.sign]
        masses = [-np.diff(r.mass_at(cuts), prepend=r.total, append=0) for r in classes]
        return cls(model, edges.tolist(), *(mass[:: curve.sign].tolist() for mass in masses))

    def rates(self, sign: int) -> tuple[Floats, Floats]:
        """The edges times `sign`, rising, and a row of FPRs and one of TPRs at those cuts."""
        masses = np.array([self.negatives, self.positives], float)[:, ::sign]
        beyond = masses[:, ::-1].cumsum(axis=1)[:, ::-1]
        return sign * np.array(self.edges, float)[::sign], beyond[:, 1:] / beyond[:, :1]
