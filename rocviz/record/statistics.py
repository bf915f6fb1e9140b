"""The error bars and the prior estimate that go with a decision, laid out as in its record."""

from dataclasses import dataclass

from rocviz.core.conditions import Metric
from rocviz.core.stats.binomial import Interval
from rocviz.core.stats.counts import Counts
from rocviz.core.stats.prevalence import PriorEstimate


@dataclass(frozen=True)
class AucInterval:
    auc: float
    variance: float
    interval: Interval
    cautious_interval: Interval


@dataclass(frozen=True)
class PairedTest:
    """`difference` is the first model's AUC less the second's. The test may be undefined."""

    models: tuple[str, str]
    difference: float
    z: float | None
    p_value: float | None
    p_holm: float | None


@dataclass(frozen=True)
class ModelComparison:
    auc_intervals: dict[str, AucInterval]
    comparisons: list[PairedTest]


@dataclass(frozen=True)
class Winner:
    """A model, or another kind of rule, and the share of the resamples that picked it.

    `kind` is None where no rule met the limits. The thresholds are those picked with this model.
    """

    kind: str | None
    model: str | None
    share: float
    median_threshold: float | None = None
    threshold_interval: tuple[float | None, float | None] | None = None


@dataclass(frozen=True)
class MethodResult:
    """One way of choosing, over all resamples. The most often picked winner comes first."""

    in_sample_cost: float
    out_of_bag_cost: float | None
    interval: Interval | None
    percentile_interval: Interval | None
    excess_over_lowest: Interval | None
    replicates_costed: int
    winners: list[Winner]


@dataclass(frozen=True)
class BootstrapReport:
    """`deployed` names the decision's own entry among the `selectors`."""

    replicates: int
    seed: int
    metric: Metric
    deployed: str
    lowest_cost: str | None
    clearly_best: str | None
    verdict: str
    selectors: dict[str, MethodResult]


@dataclass(frozen=True)
class Statistics:
    """`evidence` is there whenever rows were counted; the others only when asked for."""

    evidence: Counts | None = None
    comparison: ModelComparison | None = None
    bootstrap: BootstrapReport | None = None
    prior_estimate: PriorEstimate | None = None
    test_evidence: Counts | None = None
