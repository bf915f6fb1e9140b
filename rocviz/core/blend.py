"""Several models' scores made into one: each score earns points, and the points add up."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.errors import InputError


@dataclass(frozen=True)
class Term:
    """One model's points: straight lines between the listed scores, and level beyond them.

    This takes arithmetic alone, with no logarithm, so any language gives the same floats.
    """

    model: str
    scores: tuple[float, ...]
    points: tuple[float, ...]

    def __post_init__(self) -> None:
        if not (
            0 < len(self.scores) == len(self.points)
            and all(map(math.isfinite, self.scores + self.points))
            and all(low < high for low, high in pairwise(self.scores))
        ):
            raise InputError(
                f"The blend's table for {self.model!r} is damaged: it needs finite, rising scores "
                "and points for each. Export the decision again."
            )

    def points_for(self, scores: Floats) -> Floats:
        knots, points = np.array(self.scores), np.array(self.points)
        gradients = np.append(np.diff(points) / np.diff(knots), 0.0)
        inside = scores.clip(knots[0], knots[-1])
        # Not np.interp, whose multiply and add some compilers fuse, which rounds differently.
        piece = knots[1:].searchsorted(inside, "right")
        inside -= knots.take(piece)
        inside *= gradients.take(piece)
        inside += points.take(piece)
        return inside


@dataclass(frozen=True)
class Blend:
    """The terms, which are added in this order."""

    terms: tuple[Term, ...]

    @property
    def models(self) -> tuple[str, ...]:
        return tuple(term.model for term in self.terms)

    def total(self, scores: Mapping[str, Floats]) -> Floats:
        """The blended score of each row: NaN where any of its scores is."""
        first, *others = self.terms
        total = first.points_for(scores[first.model])
        for term in others:
            total += term.points_for(scores[term.model])
        return total
