"""A rule says which cases to flag."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from rocviz.core.arrays import Bools, Floats
from rocviz.core.errors import InputError

Kind = Literal["threshold", "flag-nobody", "flag-everybody", "classifier"]
Operator = Literal[">=", "<="]


@dataclass(frozen=True)
class Rule:
    """One model with a threshold, a discrete classifier, or one of the two named rules."""

    kind: Kind
    model: str | None = None
    operator: Operator | None = None
    threshold: float | None = None

    @property
    def models(self) -> tuple[str, ...]:
        """The models whose scores the rule reads."""
        return (self.model,) if self.kind == "threshold" and self.model is not None else ()

    def flags(self, scores: Mapping[str, Floats], rows: int) -> Bools:
        """Which of `rows` cases to flag, from float64 scores. A NaN is never flagged."""
        if self.kind == "classifier":
            raise InputError(
                f"The rule is the classifier {self.model!r}, which has no scores to compare. "
                "Run that classifier itself on the new cases."
            )
        if self.model is None or self.threshold is None:
            return np.full(rows, self.kind == "flag-everybody")
        values = scores[self.model]
        return values <= self.threshold if self.operator == "<=" else values >= self.threshold


FLAG_NOBODY = Rule("flag-nobody")
FLAG_EVERYBODY = Rule("flag-everybody")
