"""One class's scores in order, so that any threshold's count is a binary search."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from rocviz.core.arrays import Bools, Floats, Ints, Masses

_CHUNK = 1 << 16
_PROBE = 1 << 13


@dataclass(frozen=True, eq=False)
class Ranking:
    """Ascending scores. With weights, `tail[i]` is the weight of `scores[i:]`.

    Without weights there is an entry for each row. With them, tied rows may share one.
    """

    scores: Floats
    tail: Floats | None = None

    @classmethod
    def of(cls, scores: Floats, members: Bools, weights: Floats | None, sign: int = 1) -> "Ranking":
        """Rank `sign * scores` over the rows that `members` marks."""
        own = _gather(scores, members)
        if sign < 0:
            np.negative(own, out=own)
        if weights is None:
            own.sort()
            return cls(own)
        own, masses = _pooled(own, _gather(weights, members))
        order, ascending = sort_order(own)
        tail = np.zeros(len(own) + 1)
        np.cumsum(masses.take(order)[::-1], out=tail[-2::-1])
        return cls(ascending, tail)

    def __len__(self) -> int:
        return len(self.scores)

    @property
    def total(self) -> float:
        return len(self.scores) if self.tail is None else float(self.tail[0])

    def mass_from(self, positions: Ints) -> Masses:
        """The count, or the weight, of the rows at or after each position."""
        return len(self.scores) - positions if self.tail is None else self.tail[positions]

    def mass_at(self, cuts: Floats, side: Literal["left", "right"] = "left") -> Masses:
        """The count or weight of the scores at or above each cut (above it, for "right")."""
        return self.mass_from(self.scores.searchsorted(cuts, side))

    def score_at(self, shares: Floats) -> Floats:
        """The scores that have these shares of the class at or above them."""
        if self.tail is None:
            flagged = np.rint(shares * len(self)).astype(np.intp)
        else:
            flagged = self.tail[::-1].searchsorted(shares * self.total)
        return self.scores.take(len(self) - flagged, mode="clip")

    def run_starts(self) -> Ints:
        """Where each distinct score first stands."""
        return np.flatnonzero(np.concatenate(([True], self.scores[1:] != self.scores[:-1])))


def _chunks(rows: int) -> Iterator[slice]:
    """Stretches short enough for the processor's cache, and for temporaries not to count."""
    return (slice(start, start + _CHUNK) for start in range(0, rows, _CHUNK))


def _gather(values: Floats, members: Bools) -> Floats:
    """`values[members]`, which is several times slower on a mask with no pattern."""
    gathered = np.empty(np.count_nonzero(members))
    filled = 0
    for chunk in _chunks(len(values)):
        rows = np.flatnonzero(members[chunk])
        values[chunk].take(rows, out=gathered[filled : filled + len(rows)], mode="clip")
        filled += len(rows)
    return gathered


def _pooled(scores: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Heavily tied rows, with each chunk's equal scores made one: far less to sort and keep."""
    probe = scores[:_PROBE]
    if len(scores) <= _CHUNK or 2 * len(np.unique(probe)) > len(probe):
        return scores, weights
    distinct, masses = [], []
    for chunk in _chunks(len(scores)):
        order, ascending = sort_order(scores[chunk])
        starts = Ranking(ascending).run_starts()
        distinct.append(ascending[starts])
        masses.append(np.add.reduceat(weights[chunk].take(order), starts))
    return np.concatenate(distinct), np.concatenate(masses)


def sort_order(scores: Floats) -> tuple[Ints, Floats]:
    """An order that sorts `scores`, and the sorted scores."""
    order = scores.argsort()
    return order, scores.take(order)
