"""A finished decision. Reports are drawn from this alone."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from rocviz.core.arrays import Floats, defined, ratio
from rocviz.core.conditions import Conditions
from rocviz.core.errors import InputError
from rocviz.core.forecast import Forecast
from rocviz.core.lazy import lazy
from rocviz.core.limits import Limit
from rocviz.core.methods.band import Band
from rocviz.core.methods.hybrid import Hybrid
from rocviz.core.methods.picks import Pick
from rocviz.core.performance import Performance
from rocviz.core.roc.binned import BinnedScores
from rocviz.core.roc.optimal import Reach
from rocviz.inputs.conversions import Conversion
from rocviz.inputs.reading import Table
from rocviz.inputs.roles.unlabelled import scores_in
from rocviz.record.request import Request
from rocviz.record.statistics import Statistics

T = TypeVar("T")
CURRENT, YOUDEN, THRESHOLD = "current", "youden", "threshold"
"""Three of the baselines. The last is the best single threshold, under costs for each case."""


class Deferred(lazy[T], Generic[T]):
    """A field that takes its value, or a function of the record that gives it on first use.

    A list or a dictionary is handed out as a copy, so that editing it leaves the record whole.
    """

    def __init__(self, name: str) -> None:
        super().__init__(lambda record: vars(record)[f"{name} source"](record))
        self._name = name

    def __get__(self, record: object, owner: type | None = None) -> T:
        value = super().__get__(record, owner)
        return copy(value) if isinstance(value, list | dict) else value

    def __set__(self, record: object, value: T | Callable[[Any], T]) -> None:
        vars(record)[f"{self._name} source" if callable(value) else self._name] = value


@dataclass(frozen=True)
class Origin:
    """Where the scores came from, how they were understood, and what looked wrong in them.

    `proba_column` is the positive class's column in two-column probabilities.
    `conversions` say how each model's score is got from the user's columns; a model that has
    none is the column of its name. `missing_labels` are codes, such as -100, for no label.
    `weights` and `cluster` name columns.
    """

    source: str | None = None
    notes: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    label: str | None = None
    positive: str | None = None
    proba_column: int | None = None
    conversions: dict[str, Conversion] = field(default_factory=dict)
    missing_labels: tuple[str, ...] = ()
    weights: str | None = None
    cluster: str | None = None

    def scores_in(self, table: Table, models: Sequence[str]) -> dict[str, Floats]:
        """These models' scores for each row of a new table, with NaN where there is none."""
        return scores_in(table, models, self.conversions)

    def converts(self, models: Sequence[str]) -> bool:
        """Whether any of these models' scores is more than a column's number."""
        return any(not self.conversions[m].is_plain for m in models if m in self.conversions)


@dataclass(frozen=True)
class DataSummary:
    """The validation data. A table of classifiers has no rows, and rates alone have no prior."""

    models: tuple[str, ...]
    prior: float | None
    lower_is_positive: tuple[str, ...] = ()
    weighted: bool = False
    rows_used: int | None = None
    rows_dropped: int | None = None
    clusters: int | None = None
    test_prior: float | None = None
    refitted: bool = False
    """Whether the scores are cross-validated ones, of models that were then fitted on all rows."""
    example_costs: tuple[float, ...] = ()
    """Where to quote the threshold of a rule that goes by each case's costs."""


@dataclass(frozen=True)
class Robustness:
    """How far the pick holds on the validation data, among the rules within the limits.

    Attributes
    ----------
    band : where the pick meets its limits and costs at most 5% more than the best; None outside.
    reach : where the pick is the cheapest; None for a rule that is on no corner.
    regret : its expected cost above that of the `cheapest` single rule. A blend's can be negative.
    never_best : the models that win under no conditions.
    binding : the limits that change the pick, which would be `unlimited` without any.
    hybrid : a random mix of two corners, where that saves `hybrid_gain` per case.
    stretch : the corners that are the cheapest somewhere within the ranges, strictest first.
    worst_regret : the pick's greatest regret within the ranges, which arises `worst_at`.
    """

    reach: Reach | None
    regret: float
    never_best: list[str]
    cheapest: Pick | None = None
    band: Band | None = None
    binding: list[Limit] = field(default_factory=list)
    unlimited: Pick | None = None
    hybrid: Hybrid | None = None
    hybrid_gain: float = 0.0
    stretch: list[Pick] = field(default_factory=list)
    worst_regret: float = 0.0
    worst_at: Conditions | None = None


@dataclass(frozen=True)
class Guarantee:
    """Whether the limits are `guaranteed`, and the rule `as_measured` with its `forecast`.

    With `too_few_rows`, about `rows_needed` would do, or no number if that is None.
    """

    guaranteed: bool
    too_few_rows: bool = False
    rows_needed: int | None = None
    as_measured: Pick | None = None
    forecast: Forecast | None = None


class Outcome(NamedTuple):
    """What a rule does to the request's volume of cases."""

    tp: float
    fp: float
    fn: float
    tn: float
    cost: float
    lr_positive: float | None
    lr_negative: float | None


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Record:
    """What was asked, what was chosen, and what is known about it."""

    request: Request
    origin: Origin
    data: DataSummary
    pick: Pick
    baselines: Deferred[dict[str, Pick]] = Deferred("baselines")
    version: Deferred[str | None] = Deferred("version")
    sentence: Deferred[str] = Deferred("sentence")
    warnings: Deferred[list[str]] = Deferred("warnings")
    forecast: Deferred[Forecast] = Deferred("forecast")
    guarantee: Deferred[Guarantee | None] = Deferred("guarantee")
    by_model: Deferred[dict[str, Pick | None]] = Deferred("by_model")
    picks: Deferred[dict[str, Pick]] = Deferred("picks")
    auc: Deferred[dict[str, float | None]] = Deferred("auc")
    hull: Deferred[list[tuple[float, float]]] = Deferred("hull")
    robustness: Deferred[Robustness] = Deferred("robustness")
    statistics: Deferred[Statistics] = Deferred("statistics")
    binned_scores: Deferred[BinnedScores | None] = Deferred("binned_scores")

    @property
    def conditions(self) -> Conditions:
        return self.request.conditions

    def outcome(self, point: Performance | None = None) -> Outcome:
        """The pick's measured counts, cost and likelihood ratios, or those of another point."""
        point, volume, prior = point or self.pick, self.request.volume, self.conditions.prior
        return Outcome(
            *point.confusion(volume * (1 - prior), volume * prior),
            cost=volume * point.expected_cost,
            lr_positive=defined(ratio(point.tpr, point.fpr)),
            lr_negative=defined(ratio(1 - point.tpr, 1 - point.fpr)),
        )

    def saving(self, baseline: Pick | str) -> float:
        """Measured cost saved over the volume, against another pick or a baseline's name."""
        if isinstance(baseline, str):
            if baseline not in self.baselines:
                raise InputError(
                    f"There is no baseline {baseline!r}. Use one of: {', '.join(self.baselines)}."
                )
            baseline = self.baselines[baseline]
        return self.outcome(baseline).cost - self.outcome().cost
