"""What every kind of rule can do. A rule holds no data."""

import math
import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Literal, Self, get_args

from rocviz.core.arrays import Bools, Floats
from rocviz.core.errors import InputError

Columns = Mapping[str, Floats]
"""Float64 columns by name, with NaN for gaps."""
Operator = Literal[">=", "<="]
Data = dict[str, Any]
"""Plain data, as JSON holds it."""


class Rule(ABC):
    """Says which cases to flag. Each kind is a frozen dataclass, listed in `kinds.KINDS`."""

    kind: ClassVar[str]
    model: str | None = None
    """The one model behind the rule, if there is just one."""

    @property
    def models(self) -> tuple[str, ...]:
        """The models whose scores the rule reads."""
        return ()

    @property
    def columns(self) -> tuple[str, ...]:
        """All that the rule reads: those scores, and any costs."""
        return self.models

    @abstractmethod
    def flags(self, columns: Columns, rows: int) -> Bools:
        """Which of `rows` cases to flag. A gap is never flagged."""

    def to_dict(self) -> Data:
        """Every kind has these keys in a record, with None for what does not apply."""
        empty = dict.fromkeys(("operator", "threshold", "blend"))
        return {"kind": self.kind, "model": self.model, **empty}

    @classmethod
    def from_dict(cls, data: Data) -> Self:
        """The inverse of `to_dict`, for data that may have been edited."""
        return cls()


class ScoreRule(Rule):
    """Flags where some score reaches a threshold."""

    operator: Operator
    threshold: float

    @abstractmethod
    def score(self, columns: Columns) -> Floats: ...

    def flags(self, columns: Columns, rows: int) -> Bools:
        values = self.score(columns)
        return values <= self.threshold if self.operator == "<=" else values >= self.threshold

    def to_dict(self) -> Data:
        threshold = _INFINITIES.get(self.threshold, self.threshold)
        return super().to_dict() | {"operator": self.operator, "threshold": threshold}


_INFINITIES = {math.inf: "Infinity", -math.inf: "-Infinity"}


def read_cut(data: Data) -> tuple[Operator, float]:
    if data.get("operator") not in get_args(Operator):
        raise damaged("operator", " or ".join(get_args(Operator)))
    return data["operator"], read_number(data.get("threshold"), "threshold")


def read_model(data: Data) -> str:
    if not isinstance(model := data.get("model"), str):
        raise damaged("model", "the name of a score column")
    return model


def read_number(value: Any, field: str) -> float:
    if value in _INFINITIES.values() or (
        type(value) in (int, float) and abs(value) <= sys.float_info.max
    ):
        return float(value)
    raise damaged(field, "a number")


def damaged(field: str, wanted: str) -> InputError:
    return InputError(f"The rule's {field!r} should be {wanted}. Export the decision again.")
