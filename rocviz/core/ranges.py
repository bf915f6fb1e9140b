"""Conditions that are known only to lie within ranges."""

import math
from dataclasses import dataclass, replace
from itertools import product

from rocviz.core.conditions import Conditions
from rocviz.core.errors import InputError

Span = tuple[float, float]


@dataclass(frozen=True)
class Ranges:
    """Lowest and highest prior and cost ratio. Where one is None, the stated value is exact."""

    prior: Span | None = None
    cost_ratio: Span | None = None

    def __post_init__(self) -> None:
        for name, span, top, bounds in (
            ("prior", self.prior, 1, "shares above 0 and below 1"),
            ("cost ratio", self.cost_ratio, math.inf, "finite ratios above 0"),
        ):
            if span is not None and not 0 < span[0] <= span[1] < top:
                raise InputError(
                    f"The range of the {name} is {span[0]:g} to {span[1]:g}. "
                    f"Give two {bounds}, the lower one first."
                )

    def __bool__(self) -> bool:
        return self.prior is not None or self.cost_ratio is not None

    def spans(self, stated: Conditions) -> tuple[Span, Span]:
        """The ranges of the prior and of the cost ratio."""
        return (
            self.prior or (stated.prior, stated.prior),
            self.cost_ratio or (stated.cost_ratio, stated.cost_ratio),
        )

    def extremes(self, stated: Conditions) -> list[Conditions]:
        """The ranges' corners, steepest slope first, with the cost of a false alarm held fixed."""
        return [
            replace(stated, prior=prior, cost_fn=stated.cost_tp + ratio * stated.loss)
            for prior, ratio in dict.fromkeys(product(*self.spans(stated)))
        ]
