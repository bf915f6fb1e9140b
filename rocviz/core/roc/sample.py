"""Labelled scores, complete and ready to rank."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from rocviz.core.arrays import Bools, Floats
from rocviz.core.errors import InputError


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows with a label, a score from every model, and optionally a weight above 0.

    `of_complete_rows` builds one from columns that may have gaps.
    """

    labels: Bools
    scores: Mapping[str, Floats]
    weights: Floats | None = None
    lower_is_positive: frozenset[str] = frozenset()
    rows_dropped: int = 0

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
    ) -> "Sample":
        """Drop, for all models, each row that lacks its label, its weight or any score (NaN).

        Rows of weight 0 are treated as absent, so they do not count as dropped.
        """
        columns = {f"the scores of {model!r}": values for model, values in scores.items()}
        if weights is not None:
            columns["the weights"] = weights
        incomplete = np.zeros(len(labels), bool) if label_missing is None else label_missing.copy()
        for name, values in columns.items():
            if values.shape != labels.shape:
                raise InputError(
                    f"There are {len(labels):,} labels but {values.size:,} values in {name}. "
                    "Give one value for each label."
                )
            incomplete |= np.isnan(values)

        unusable = incomplete
        if weights is not None:
            _check_weights(weights)
            unusable = incomplete | (weights == 0)
            incomplete = incomplete & (weights != 0)
        if unusable.any():
            kept = np.flatnonzero(~unusable)
            labels = labels[kept]
            scores = {model: values[kept] for model, values in scores.items()}
            weights = None if weights is None else weights[kept]
        dropped = int(np.count_nonzero(incomplete))
        return cls(labels, dict(scores), weights, frozenset(lower_is_positive), dropped)

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def prior(self) -> float:
        """The sample's own share of positives, by weight."""
        if self.weights is None:
            return int(np.count_nonzero(self.labels)) / len(self.labels)
        return float(self.weights[self.labels].sum() / self.weights.sum())


def _check_weights(weights: Floats) -> None:
    invalid = (weights < 0) | np.isinf(weights)
    if invalid.any():
        row = int(invalid.argmax())
        raise InputError(
            f"The weight in data row {row + 1:,} is {weights[row]:g}. "
            "Use finite weights of 0 or more."
        )
