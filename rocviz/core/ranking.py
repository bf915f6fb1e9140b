"""One class's scores in order, so that any threshold's count is a binary search."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from rocviz.core.arrays import Floats, Ints, Masses


@dataclass(frozen=True, eq=False)
class Ranking:
    """Ascending scores. With weights, `tail[i]` is the weight of `scores[i:]`."""

    scores: Floats
    tail: Floats | None = None

    @classmethod
    def of(cls, scores: Floats, weights: Floats | None) -> "Ranking":
        """Rank `scores`, which the caller gives up: they may be sorted in place."""
        if weights is None:
            scores.sort()
            return cls(scores)
        order, ascending = sort_order(scores)
        tail = np.zeros(len(scores) + 1)
        np.cumsum(weights.take(order[::-1]), out=tail[-2::-1])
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

    def run_starts(self) -> Ints:
        """Where each distinct score first stands."""
        return np.flatnonzero(np.concatenate(([True], self.scores[1:] != self.scores[:-1])))


def sort_order(scores: Floats) -> tuple[Ints, Floats]:
    """An order that sorts `scores`, and the sorted scores.

    A plain sort is several times faster than `argsort`. So each score's lowest bits are
    replaced by its row number, and the few rows that this misplaces are put right afterwards.
    """
    row_bits = (1 << len(scores).bit_length()) - 1
    bits = scores.view(np.int64)
    keys = bits >> 63
    keys &= np.iinfo(np.int64).max
    keys ^= bits  # these integers are ordered as the floats are
    keys &= ~row_bits
    keys |= np.arange(len(scores))
    keys.sort()
    keys &= row_bits
    ascending = scores.take(keys)
    if (ascending[1:] < ascending[:-1]).any():
        repair = ascending.argsort(kind="stable")  # linear on nearly sorted input
        return keys.take(repair), ascending.take(repair)
    return keys, ascending
