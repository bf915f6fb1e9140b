"""Costs that differ from case to case."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from rocviz.core.arrays import Bools, Floats

Cost = float | str
"""A number, or the name of a column."""
COSTS = ("cost_fn", "cost_fp", "cost_tp", "cost_tn")


@dataclass(frozen=True)
class CaseCosts:
    """The four costs, and factors on what a right decision gains over a wrong one.

    A case's *gain* is `cost_fn - cost_tp`: what a flag saves if the case is positive. Its *loss* is
    `cost_fp - cost_tn`: what a flag adds if it is negative.
    """

    cost_fn: Cost = 1.0
    cost_fp: Cost = 1.0
    cost_tp: Cost = 0.0
    cost_tn: Cost = 0.0
    gain_scale: float = 1.0
    loss_scale: float = 1.0

    @property
    def columns(self) -> tuple[str, ...]:
        costs = (getattr(self, name) for name in COSTS)
        return tuple(dict.fromkeys(cost for cost in costs if isinstance(cost, str)))

    def gain(self, columns: Mapping[str, Any]) -> Any:
        return self.gain_scale * (_value(self.cost_fn, columns) - _value(self.cost_tp, columns))

    def loss(self, columns: Mapping[str, Any]) -> Any:
        return self.loss_scale * (_value(self.cost_fp, columns) - _value(self.cost_tn, columns))

    def of_flags(self, columns: Mapping[str, Floats], labels: Bools, flags: Bools) -> Floats:
        """What each case costs."""
        caught, spared = _value(self.cost_tp, columns), _value(self.cost_tn, columns)
        costs: Floats = np.where(
            labels, caught + self.gain(columns) * ~flags, spared + self.loss(columns) * flags
        )
        return costs

    def means(self, negatives: Mapping[str, float], positives: Mapping[str, float]) -> list[float]:
        """The four `COSTS` as numbers, given each column's mean in each class."""
        caught, spared = _value(self.cost_tp, positives), _value(self.cost_tn, negatives)
        if (self.gain_scale, self.loss_scale) == (1, 1):  # spares plain costs any rounding
            return [
                _value(self.cost_fn, positives),
                _value(self.cost_fp, negatives),
                caught,
                spared,
            ]
        return [caught + self.gain(positives), spared + self.loss(negatives), caught, spared]

    def with_numbers(self, numbers: Mapping[str, float]) -> Self:
        """With these columns replaced by numbers."""
        costs = {name: getattr(self, name) for name in COSTS}
        return replace(self, **{name: numbers.get(cost, cost) for name, cost in costs.items()})


def _value(cost: Cost, columns: Mapping[str, Any]) -> Any:
    return columns[cost] if isinstance(cost, str) else cost
