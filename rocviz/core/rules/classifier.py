"""A discrete classifier, used as it is."""

from dataclasses import dataclass, field
from typing import Self

from rocviz.core.arrays import Bools
from rocviz.core.errors import InputError
from rocviz.core.rules.base import Columns, Data, Rule, read_model


@dataclass(frozen=True)
class ClassifierRule(Rule):
    kind = "classifier"
    model: str = field()

    def flags(self, columns: Columns, rows: int) -> Bools:
        raise InputError(
            f"The rule is the classifier {self.model!r}, which has no scores to compare. "
            "Run that classifier itself on the new cases."
        )

    @classmethod
    def from_dict(cls, data: Data) -> Self:
        return cls(read_model(data))
