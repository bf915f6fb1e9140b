"""New rows with a rule's flags, and their shares, for all rows or for one group."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from rocviz.core.arrays import Bools, Floats, Ints
from rocviz.core.errors import InputError
from rocviz.core.lazy import lazy
from rocviz.core.roc.sample import check_weights
from rocviz.core.rules.base import Columns, Rule
from rocviz.core.stats.sizes import share_size

TN, FP, FN, TP, SPARED, FLAGGED = CELLS = tuple(range(6))
"""What became of a row. The last two are for a row without a label."""
NEGATIVES, POSITIVES = (TN, FP), (FN, TP)
LABELLED, FLAGS = NEGATIVES + POSITIVES, (FP, TP, FLAGGED)


@dataclass(frozen=True, eq=False)
class Groups:
    """Each row's place among `names`, which are in order. A place of -1 is for no value.

    `unit` is "month", "week" and so on for periods, and None for any other groups.
    """

    title: str
    names: tuple[str, ...]
    codes: Ints
    unit: str | None = None


@dataclass(frozen=True, eq=False)
class NewRows:
    """Rows from use, gaps and all. `columns` are those that the rule reads.

    `costs` are those that the decision costs a case by, where the rows have them.
    """

    size: int
    columns: Columns
    labels: Bools | None = None
    label_missing: Bools | None = None
    weights: Floats | None = None
    clusters: Ints | None = None
    groups: Groups | None = None
    costs: Columns = field(default_factory=dict)

    @lazy
    def gaps(self) -> Bools:
        """The rows that lack something that the rule reads."""
        gaps = np.zeros(self.size, bool)
        for values in self.columns.values():
            gaps |= np.isnan(values)
        return gaps


class Share(NamedTuple):
    """`size` is the number of independent rows that it is worth."""

    value: float
    size: float


class Tally:
    """Some rows' cells. `rows` are their positions among the new rows; None is all of them."""

    def __init__(self, source: NewRows, cells: Ints, rows: Ints | None = None) -> None:
        self.source, self.cells, self.rows = source, cells, rows
        self.counts: list[int] = np.bincount(cells, minlength=len(CELLS)).tolist()
        self.weights, self.clusters = self.take(source.weights), self.take(source.clusters)
        self._shares: dict[tuple[Sequence[int], Sequence[int]], Share | None] = {}

    @classmethod
    def of(cls, rule: Rule, new: NewRows) -> "Tally":
        """Of the rows that have their scores and a weight above 0."""
        cells = rule.flags(new.columns, new.size).astype(np.uint8)
        beside = {"labels": new.labels, "weights": new.weights, "clusters": new.clusters}
        for name, values in (beside | {"groups": new.groups.codes if new.groups else None}).items():
            if values is not None and len(values) != new.size:
                raise InputError(
                    f"There are {new.size:,} rows of scores but {len(values):,} {name}. "
                    "Give one for each row."
                )
        if new.labels is None:
            cells += SPARED
        else:
            cells += FN * new.labels.view(np.uint8)
            if new.label_missing is not None and new.label_missing.any():
                cells = np.where(new.label_missing, SPARED + cells % 2, cells)
        unusable = new.gaps
        if new.weights is not None:
            check_weights(new.weights)
            unusable = unusable | ~(new.weights > 0)
        if unusable.all():
            raise InputError(
                f"None of the {new.size:,} new rows has all that the rule reads"
                f"{', and a weight' * (new.weights is not None)}. Give rows with their scores."
            )
        rows = np.flatnonzero(~unusable) if unusable.any() else None
        return cls(new, cells if rows is None else cells.take(rows), rows)  # type: ignore[arg-type]

    def take(self, values: Any) -> Any:
        """These rows of a column that runs beside the new rows, if there is one."""
        return values if values is None or self.rows is None else values.take(self.rows)

    def part(self, positions: Ints) -> "Tally":
        rows = positions if self.rows is None else self.rows.take(positions)
        return Tally(self.source, self.cells.take(positions), rows)

    def by_group(self) -> dict[int, "Tally"]:
        """A tally for each place that has rows, with no value last."""
        assert self.source.groups is not None
        codes = self.take(self.source.groups.codes).astype(np.int16)  # which sorts in one pass
        order = codes.argsort(kind="stable")
        ends = np.cumsum(np.bincount(codes + 1))
        parts = dict(enumerate(np.split(order, ends[:-1]), -1))
        parts[-1] = parts.pop(-1)
        return {place: self.part(positions) for place, positions in parts.items() if len(positions)}

    def count(self, cells: Sequence[int] = CELLS) -> int:
        return sum(self.counts[cell] for cell in cells)

    def members(self, cells: Sequence[int]) -> Bools:
        return np.isin(CELLS, cells).take(self.cells)

    def share(self, hits: Sequence[int], among: Sequence[int] = CELLS) -> Share | None:
        """Of the rows `among` some cells, the share that are `hits`; None if there are no rows."""
        if (hits, among) not in self._shares:
            self._shares[hits, among] = self._share(hits, among) if self.count(among) else None
        return self._shares[hits, among]

    def size(self, hits: Bools, among: Bools) -> float:
        """What the rows `among` these are worth, for a share such as that of `hits`."""
        if self.weights is None and self.clusters is None:
            return float(np.count_nonzero(among))
        weights = None if self.weights is None else self.weights[among]
        clusters = None if self.clusters is None else self.clusters[among]
        return share_size(hits[among], weights, clusters)

    def _share(self, hits: Sequence[int], among: Sequence[int]) -> Share:
        if self.weights is None and self.clusters is None:
            return Share(self.count(hits) / self.count(among), self.count(among))
        masses = np.bincount(self.cells, self.weights, minlength=len(CELLS))
        value = float(masses.take(hits).sum() / masses.take(among).sum())
        return Share(value, self.size(self.members(hits), self.members(among)))
