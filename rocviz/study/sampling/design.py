"""What the sampling study compares, and where."""

from typing import NamedTuple

from rocviz.learning.losses import MEASURES, Measures, Tally

PRIORS = (0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98)
OUTER_FOLDS, INNER_FOLDS, NEIGHBOURS = 2, 5, 5
DELETION, REWEIGHTING = "deletion", "reweighting"

BASELINE, CORRECTED = "baseline", "corrected"
METHODS = {
    BASELINE: "No sampling",
    "nce": "NCE wrapper",
    "brier": "Brier wrapper",
    "auroc": "AUROC wrapper",
    CORRECTED: "Prior-corrected tree",
}
"""Names and titles. A wrapper is named after the measure that guides it."""
LEAVES = {"laplace": "Laplace", "frequency": "frequency"}


class Line(NamedTuple):
    """One line of the figures: a method with one kind of leaf."""

    method: str
    leaves: str

    @property
    def title(self) -> str:
        return f"{METHODS[self.method]}, {LEAVES[self.leaves]}"

    @property
    def fitted(self) -> "Line":
        """The line whose tree this one uses."""
        return self._replace(method=BASELINE) if self.method == CORRECTED else self

    def measures(self, tally: Tally, *, trained: float, prior: float, reweight: bool) -> Measures:
        """Of this line at `prior`, given what its tree said about the test rows."""
        if self.method == CORRECTED:
            tally = tally.corrected(trained, prior)
        return tally.measures(prior if reweight else None)


WRAPPERS = tuple(Line(guide, leaves) for guide in MEASURES for leaves in LEAVES)
PAPER_LINES = (*(Line(BASELINE, leaves) for leaves in LEAVES), *WRAPPERS)
CORRECTED_LINE = Line(CORRECTED, "laplace")
LINES = (*PAPER_LINES, CORRECTED_LINE)
