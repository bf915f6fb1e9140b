"""Labelled scores, complete and ready to rank."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from rocviz.core.arrays import Bools, Floats, Ints
from rocviz.core.errors import InputError
from rocviz.core.lazy import lazy
from rocviz.core.numbers import exact
from rocviz.core.rules.base import Rule

_FLAGS_KEPT = 6


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows with a label, a score from every model, and optionally a weight above 0.

    Rows with the same code in `clusters` belong to one patient, say, and are not independent.
    `costs` holds columns of costs for each case, by their names.
    The models to deploy learned from `refit_growth` times the rows of those that gave the scores.
    `of_complete_rows` builds one from columns that may have gaps.
    """

    labels: Bools
    scores: Mapping[str, Floats]
    weights: Floats | None = None
    lower_is_positive: frozenset[str] = frozenset()
    rows_dropped: int = 0
    clusters: Ints | None = None
    refit_growth: float = 1.0
    costs: Mapping[str, Floats] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.scores:
            raise InputError("There are no scores. Give at least one model's scores.")
        if unknown := sorted(self.lower_is_positive - set(self.scores)):
            raise InputError(
                f"{unknown[0]!r} is declared lower-is-positive, but is not among the scores. "
                f"Name one of: {', '.join(map(repr, self.scores))}."
            )
        positives = np.count_nonzero(self.labels)
        if positives in (0, len(self.labels)):
            raise InputError(
                f"None of the {len(self.labels):,} usable rows is "
                f"{'negative' if positives else 'positive'}, so there is no ROC curve. "
                "Use data that holds both classes."
            )

    @classmethod
    def of_complete_rows(
        cls,
        labels: Bools,
        scores: Mapping[str, Floats],
        *,
        label_missing: Bools | None = None,
        weights: Floats | None = None,
        lower_is_positive: Iterable[str] = (),
        clusters: Ints | None = None,
        costs: Mapping[str, Floats] | None = None,
    ) -> "Sample":
        """Drop, for all models, each row that lacks its label, weight, a score or a cost (NaN).

        Rows of weight 0 are treated as absent, so they do not count as dropped. A row whose
        cluster is below 0, for unknown, is a cluster by itself.
        """
        columns = {f"the scores of {model!r}": values for model, values in scores.items()}
        if weights is not None:
            columns["the weights"] = weights
        columns |= {f"the costs {name!r}": values for name, values in (costs or {}).items()}
        incomplete = np.zeros(len(labels), bool) if label_missing is None else label_missing.copy()
        for name, values in columns.items():
            _check_length(name, values, labels)
            incomplete |= np.isnan(values)

        for name, values in (costs or {}).items():
            check_costs(name, values, labels, label_missing)

        unusable = incomplete
        if weights is not None:
            check_weights(weights)
            unusable = incomplete | (weights == 0)
            incomplete = incomplete & (weights != 0)
        whole: dict[str, Any] = {"labels": labels, "scores": dict(scores), "weights": weights}
        whole["costs"] = dict(costs or {})
        if clusters is not None:
            _check_length("the clusters", clusters, labels)
            alone = clusters.max(initial=-1) + np.cumsum(clusters < 0)
            whole["clusters"] = np.where(clusters < 0, alone, clusters)
        return cls(
            **(_taken(whole, np.flatnonzero(~unusable)) if unusable.any() else whole),
            lower_is_positive=frozenset(lower_is_positive),
            rows_dropped=int(np.count_nonzero(incomplete)),
        )

    def take(self, rows: Ints) -> "Sample":
        """These rows of every column, whatever columns a sample has."""
        return type(self)(**_taken(self._columns(), rows))

    def copy(self) -> "Sample":
        """A sample that later changes to the arrays that this one was made from cannot reach."""
        return type(self)(**deepcopy(self._columns()))

    def _columns(self) -> dict[str, Any]:
        return {f.name: getattr(self, f.name) for f in fields(self)}

    def design(self, rows: Ints) -> tuple[Floats | None, Ints | None]:
        """These rows' weights and clusters."""
        return _taken(self.weights, rows), _taken(self.clusters, rows)

    @property
    def is_plain(self) -> bool:
        """Whether the rows are independent, and count the same."""
        return self.weights is None and self.clusters is None

    @lazy
    def class_sizes(self) -> tuple[float, float]:
        """The numbers of negatives and of positives, by weight."""
        # Summed as `class_means` sums, so that flagging everybody has rates of exactly 1.
        negatives, positives = (float(np.dot(m, np.ones(len(m)))) for m in self._class_masses)
        return negatives, positives

    def flags(self, rule: Rule) -> Bools:
        """Read-only. The last few rules' are kept, since a decision asks for them many times."""
        kept = self._recent_flags
        if (flags := kept.get(rule)) is None:
            flags = rule.flags({**self.scores, **self.costs}, len(self))
            flags.setflags(write=False)
            if len(kept) >= _FLAGS_KEPT:
                kept.clear()
            kept[rule] = flags
        return flags

    @lazy
    def _recent_flags(self) -> dict[Rule, Bools]:
        return {}

    def rates(self, rule: Rule) -> tuple[float, float]:
        """The FPR and TPR of any rule, by counting its flags."""
        return self.class_means(self.flags(rule))

    def class_means(self, values: Floats | Bools) -> tuple[float, float]:
        """Among the negatives, and among the positives."""
        sums = [np.dot(masses, values) for masses in self._class_masses]
        return float(sums[0]) / self.class_sizes[0], float(sums[1]) / self.class_sizes[1]

    @lazy
    def _class_masses(self) -> list[Floats]:
        weights = 1.0 if self.weights is None else self.weights
        return [
            np.multiply(members, weights, dtype=float) for members in (~self.labels, self.labels)
        ]

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def prior(self) -> float:
        """The sample's own share of positives, by weight."""
        return self.class_sizes[1] / sum(self.class_sizes)


def _taken(value: Any, rows: Ints) -> Any:
    if isinstance(value, Mapping):
        return {name: _taken(item, rows) for name, item in value.items()}
    return value.take(rows) if isinstance(value, np.ndarray) else value


def _check_length(name: str, values: Floats | Ints, labels: Bools) -> None:
    if values.shape != labels.shape:
        raise InputError(
            f"There are {len(labels):,} labels but {values.size:,} values in {name}. "
            "Give one value for each label."
        )


def check_costs(name: str, costs: Floats, labels: Bools, unlabelled: Bools | None) -> None:
    """A cost that only one class has was filled in after the outcome, and gives it away."""
    if np.isinf(costs).any():
        raise InputError(
            f"The cost {name!r} is infinite in data row {np.isinf(costs).argmax() + 1:,}. "
            "Use finite costs."
        )
    stated = np.isfinite(costs) & (costs != 0)
    classes = {"positive": labels, "negative": ~labels}
    if unlabelled is not None:
        classes = {word: members & ~unlabelled for word, members in classes.items()}
    having = [word for word, members in classes.items() if (stated & members).any()]
    if len(having) == 1 and all(members.any() for members in classes.values()):
        raise LeakingCostError(name, having[0], float(np.nanmean(costs[classes[having[0]]])))


class LeakingCostError(InputError):
    """A cost `column` is zero or empty but for one class, in which it has this `mean`."""

    def __init__(self, column: str, having: str, mean: float) -> None:
        super().__init__(column, having, mean)
        self.column, self._having, self.mean = column, having, float(f"{mean:.6g}")

    def __str__(self) -> str:
        return (
            f"The cost {self.column!r} is zero or empty in every row that is not {self._having}, "
            "so it gives the label away and cannot be known when a case is decided. Use a column "
            f"that is known beforehand, or its mean among the {self._having}s, {exact(self.mean)}."
        )


def check_weights(weights: Floats) -> None:
    invalid = (weights < 0) | np.isinf(weights)
    if invalid.any():
        row = int(invalid.argmax())
        raise InputError(
            f"The weight in data row {row + 1:,} is {weights[row]:g}. "
            "Use finite weights of 0 or more."
        )


def folds_of(sample: Sample, count: int) -> Ints:
    """A fold for each row, at random: each class is spread evenly, and a cluster stays whole."""
    units = np.arange(len(sample)) if sample.clusters is None else sample.clusters
    has_positive = np.bincount(units, sample.labels) > 0
    present = np.random.default_rng(0).permutation(np.flatnonzero(np.bincount(units)))
    folds = np.zeros(len(has_positive), np.intp)
    folds[present[has_positive[present].argsort(kind="stable")]] = np.arange(len(present)) % count
    return folds[units]
