"""Several models' scores made into one: each score earns points, and the points add up."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.errors import InputError
from rocviz.core.lazy import lazy
from rocviz.core.rules.base import (
    Columns,
    Data,
    Operator,
    ScoreRule,
    damaged,
    read_cut,
    read_model,
    read_number,
)

_CHUNK = 16_384
"""Rows worked on at once: few enough to stay in the cache."""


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

    @lazy
    def _pieces(self) -> tuple[Floats, Floats, Floats]:
        knots, points = np.array(self.scores), np.array(self.points)
        return knots, points, np.append(np.diff(points) / np.diff(knots), 0.0)

    def points_for(self, scores: Floats) -> Floats:
        knots, points, gradients = self._pieces
        inside = scores.clip(knots[0], knots[-1])
        if len(scores) > 1000 and len(knots) < 128:
            # Counting the knots passed is faster than searching, which mispredicts its branches.
            piece = (inside >= knots[1:, None]).sum(axis=0, dtype=np.uint8).astype(np.intp)
        else:
            piece = knots[1:].searchsorted(inside, "right")
        # Not np.interp, whose multiply and add some compilers fuse, which rounds differently.
        inside -= knots.take(piece)
        inside *= gradients.take(piece)
        inside += points.take(piece)
        return inside

    @classmethod
    def from_dict(cls, data: Data) -> Self:
        def numbers(key: str) -> tuple[float, ...]:
            if not isinstance(values := data.get(key), list):
                raise damaged(key, "a list of numbers")
            return tuple(read_number(value, key) for value in values)

        return cls(read_model(data), numbers("scores"), numbers("points"))


@dataclass(frozen=True)
class Blend:
    """The terms, which are added in this order."""

    terms: tuple[Term, ...]

    @property
    def models(self) -> tuple[str, ...]:
        return tuple(term.model for term in self.terms)

    def to_list(self) -> list[Data]:
        return list(map(asdict, self.terms))

    @classmethod
    def from_list(cls, terms: object) -> Self:
        if not (isinstance(terms, list) and terms and all(isinstance(t, dict) for t in terms)):
            raise damaged("blend", "a list of models' tables")
        return cls(tuple(map(Term.from_dict, terms)))

    def total(self, scores: Mapping[str, Floats]) -> Floats:
        """The blended score of each row: NaN where any of its scores is."""
        total = np.zeros(len(scores[self.terms[0].model]))
        for start in range(0, len(total), _CHUNK):
            rows = slice(start, start + _CHUNK)
            for term in self.terms:
                total[rows] += term.points_for(scores[term.model][rows])
        return total


@dataclass(frozen=True)
class BlendRule(ScoreRule):
    kind = "blend"
    blend: Blend
    operator: Operator
    threshold: float

    @property
    def models(self) -> tuple[str, ...]:
        return self.blend.models

    def score(self, columns: Columns) -> Floats:
        return self.blend.total(columns)

    def to_dict(self) -> Data:
        return super().to_dict() | {"blend": self.blend.to_list()}

    @classmethod
    def from_dict(cls, data: Data) -> Self:
        return cls(Blend.from_list(data.get("blend")), *read_cut(data))
