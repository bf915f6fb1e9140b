"""The error bars and the prior estimate that go with a decision."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rocviz.core.arrays import Floats
from rocviz.core.roc.spaces import RocSpace, ScoreSpace
from rocviz.decision.error_bars.shared import with_rows

if TYPE_CHECKING:
    from rocviz.core.stats.prevalence import PriorEstimate
    from rocviz.decision.error_bars import BootstrapReport, Evidence, ModelComparison


@dataclass(frozen=True)
class Statistics:
    """`evidence` is there whenever rows were counted; the others only when asked for."""

    evidence: Evidence | None = None
    comparison: ModelComparison | None = None
    bootstrap: BootstrapReport | None = None
    prior_estimate: PriorEstimate | None = None

    def to_dict(self) -> dict[str, Any]:
        """Their entries in the decision record."""
        parts = {
            "evidence": self.evidence,
            "prior_estimate": self.prior_estimate,
            "bootstrap": self.bootstrap,
        }
        entries = {name: part.to_dict() for name, part in parts.items() if part is not None}
        return entries | (self.comparison.to_dict() if self.comparison else {})


def scored(space: RocSpace) -> ScoreSpace:
    """`space`, if a prior can be estimated against it."""
    return with_rows(space, "Estimating the prior")


def prior_estimate(space: RocSpace, unlabelled: Mapping[str, Floats]) -> PriorEstimate:
    from rocviz.core.stats.prevalence import estimate_prior

    return estimate_prior(scored(space), unlabelled)
