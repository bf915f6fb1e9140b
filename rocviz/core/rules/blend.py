"""Several models' scores made into one: each score earns points, and the points add up."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from rocviz.core.arrays import Bools, Floats
from rocviz.core.errors import InputError

_MARGIN = 1e-6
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

    @cached_property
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

    def sure_sides(self, scores: Floats, share: float) -> tuple[Bools, Bools]:
        """Which scores earn at most, and which at least, this share of the range of points.

        Scores on the border are in neither, and nor is any if the points both rise and fall.
        """
        knots, points, gradients = self._pieces
        order = 1 if points[0] <= points[-1] else -1
        if (order * gradients < 0).any():
            return np.zeros(len(scores), bool), np.zeros(len(scores), bool)
        levels = points.min() + np.ptp(points) * np.array([share - _MARGIN, share + _MARGIN])
        low, high = np.interp(levels, points[::order], knots[::order])
        return (scores < low, scores > high) if order > 0 else (scores > low, scores < high)


@dataclass(frozen=True)
class Blend:
    """The terms, which are added in this order."""

    terms: tuple[Term, ...]

    @property
    def models(self) -> tuple[str, ...]:
        return tuple(term.model for term in self.terms)

    def total(self, scores: Mapping[str, Floats]) -> Floats:
        """The blended score of each row: NaN where any of its scores is."""
        total = np.zeros(len(scores[self.terms[0].model]))
        for start in range(0, len(total), _CHUNK):
            rows = slice(start, start + _CHUNK)
            for term in self.terms:
                total[rows] += term.points_for(scores[term.model][rows])
        return total

    def reaches(self, scores: Mapping[str, Floats], threshold: float) -> Bools:
        """`total(scores) >= threshold`, adding up only the rows on which the models disagree."""
        least, most = (sum(end(term.points) for term in self.terms) for end in (min, max))
        rows = len(scores[self.models[0]])
        if rows < _CHUNK or not least + 0.01 < threshold < most - 0.01:
            return self.total(scores) >= threshold
        share = (threshold - least) / (most - least)
        below, above = np.ones(rows, bool), np.ones(rows, bool)
        for term in self.terms:
            term_below, term_above = term.sure_sides(scores[term.model], share)
            below &= term_below
            above &= term_above
        unsure = np.flatnonzero(~(below | above))
        totals = self.total({model: scores[model].take(unsure) for model in self.models})
        above[unsure] = totals >= threshold
        return above
