"""Growing trees on rows that are sorted once, and reading probabilities from them."""

from dataclasses import dataclass

import numpy as np

from rocviz.core.arrays import Bools, Floats, Ints
from rocviz.core.roc.ranking import sort_order
from rocviz.learning.c45 import loops
from rocviz.learning.c45.columns import Columns

TINY_RANGE = 1e-4
"""The tolerances are absolute, so a column that spans less than this is scaled up."""
_FEW_ROWS = 1500  # below this, one call for all columns beats a faster sort for each


@dataclass(frozen=True, eq=False)
class Tree:
    """`nodes` and `keys` as `loops.grow` leaves them, for columns scaled by `2 ** exponents`."""

    nodes: Ints
    keys: Floats
    levels: Ints
    exponents: Ints

    def apply(self, columns: Columns) -> Ints:
        """The node whose counts give each row's probability."""
        values = _scaled(columns.values, self.exponents)
        reached = np.empty(values.shape[1], dtype=np.intp)
        loops.descend(self.nodes, self.keys, self.levels, values, reached)
        return reached

    def probabilities(self, *, laplace: bool) -> Floats:
        """Each node's P(positive): positives / rows, or (positives + 1) / (rows + 2)."""
        positives, rows = self.nodes[:, loops.POSITIVES], self.nodes[:, loops.ROWS]
        return (positives + 1) / (rows + 2) if laplace else positives / rows

    def size(self) -> tuple[int, int]:
        """The numbers of leaves and of all nodes. An empty branch counts as a leaf."""
        forks, branches, waiting = 0, 0, [0]
        while waiting:
            node = self.nodes[waiting.pop()]
            if children := node[loops.CHILDREN]:
                forks += 1
                branches += int(self.levels[node[loops.COLUMN]]) or 2
                waiting.extend(range(node[loops.FIRST_CHILD], node[loops.FIRST_CHILD] + children))
        return branches + 1 - forks, branches + 1


class SortedRows:
    """Training rows, sorted by every column once, so that any range of them can grow a tree."""

    def __init__(self, columns: Columns, labels: Bools) -> None:
        self.labels, self.levels = labels, columns.levels
        with np.errstate(over="ignore"):
            spans = np.ptp(columns.values, axis=1)
        tiny = (spans > 0) & (spans < TINY_RANGE)
        self.exponents = np.where(tiny, 1 - np.frexp(spans)[1], 0).astype(np.intp)
        self.values = _scaled(columns.values, self.exponents)
        tags = (2 * np.arange(len(labels)) + labels).astype(np.uint32)
        if len(labels) < _FEW_ROWS:
            self.ordered = tags.take(self.values.argsort(axis=1))
        else:
            self.ordered = np.empty(self.values.shape, dtype=np.uint32)
            for line, ordered in zip(self.values, self.ordered, strict=True):
                ordered[:] = tags.take(_order(line))
        counts = np.arange(len(labels) + 1.0)
        self.xlogx = counts * np.log2(np.maximum(counts, 1))

    def grow(self, start: int = 0, stop: int | None = None) -> Tree:
        stop = len(self.labels) if stop is None else stop
        positives = int(np.count_nonzero(self.labels[start:stop]))
        grown = loops.grow(
            self.values, self.levels, self.ordered, start, stop, positives, self.xlogx
        )
        return Tree(*grown, self.levels, self.exponents)


def _order(line: Floats) -> Ints:
    """Counts and flags are mostly at their lowest value, and those rows need no sorting."""
    lowest = line == line.min()
    if 3 * np.count_nonzero(lowest) < len(line):
        return sort_order(line)[0]
    rest = np.flatnonzero(~lowest)
    return np.concatenate([np.flatnonzero(lowest), rest.take(sort_order(line.take(rest))[0])])


def _scaled(values: Floats, exponents: Ints) -> Floats:
    if not exponents.any():
        return np.require(values, requirements=["C", "W"])  # or numba would compile again
    with np.errstate(over="ignore"):
        return np.ascontiguousarray(np.ldexp(values, exponents[:, None]))
