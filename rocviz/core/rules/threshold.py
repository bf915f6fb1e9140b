"""A threshold on one model's scores."""

from dataclasses import dataclass, field
from typing import Self

from rocviz.core.arrays import Floats
from rocviz.core.rules.base import Columns, Data, Operator, ScoreRule, read_cut, read_model


@dataclass(frozen=True)
class ThresholdRule(ScoreRule):
    kind = "threshold"
    model: str = field()
    operator: Operator
    threshold: float

    @property
    def models(self) -> tuple[str, ...]:
        return (self.model,)

    def score(self, columns: Columns) -> Floats:
        return columns[self.model]

    @classmethod
    def from_dict(cls, data: Data) -> Self:
        operator, threshold = read_cut(data)
        return cls(read_model(data), operator, threshold)
