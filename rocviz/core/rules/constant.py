"""The two rules that read no scores."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from rocviz.core.arrays import Bools
from rocviz.core.rules.base import Columns, Rule


@dataclass(frozen=True)
class ConstantRule(Rule):
    verdict: ClassVar[bool]

    def flags(self, columns: Columns, rows: int) -> Bools:
        return np.full(rows, self.verdict)


class FlagNobody(ConstantRule):
    kind, verdict = "flag-nobody", False


class FlagEverybody(ConstantRule):
    kind, verdict = "flag-everybody", True


FLAG_NOBODY, FLAG_EVERYBODY = FlagNobody(), FlagEverybody()
