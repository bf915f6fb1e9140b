"""New rows with a rule's flags, and their shares, for all rows or for one group."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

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
_LEFT_OUT = len(CELLS)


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


@dataclass(frozen=True, eq=False)
class Tally:
    """The `counts` of some rows' cells. Most figures need no more, so the rows are found on use.

    `every` is the cell of each of the new rows, and `places` are the groups that count, if not all.
    """

    source: NewRows
    every: NDArray[np.uint8]
    counts: list[int]
    places: Sequence[int] | None = None
    _shares: dict[Any, Share | None] = field(default_factory=dict)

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
        cells[unusable] = _LEFT_OUT
        return cls(new, cells, [int(np.count_nonzero(cells == cell)) for cell in CELLS])

    def by_group(self) -> dict[int, "Tally"]:
        """A tally for each place that has rows, with no value last."""
        assert self.source.groups is not None
        groups, width = self.source.groups, _LEFT_OUT + 1
        keys = (groups.codes.astype(np.int16, copy=False) + 1) * width + self.every
        counts = np.bincount(keys, minlength=(len(groups.names) + 1) * width).reshape(-1, width)
        return {
            place: Tally(self.source, self.every, own, [place])
            for place in (*range(len(groups.names)), -1)
            if any(own := counts[place + 1, :_LEFT_OUT].tolist())
        }

    @classmethod
    def together(cls, groups: Sequence["Tally"]) -> "Tally":
        counts = np.sum([group.counts for group in groups], axis=0).tolist()
        places = [place for group in groups for place in group.places or ()]
        return cls(groups[0].source, groups[0].every, counts, places)

    @lazy
    def _rows(self) -> Ints | None:
        if self.count() == self.source.size:
            return None
        kept = self.every != _LEFT_OUT
        if self.source.groups and self.places is not None:
            kept &= np.isin(self.source.groups.codes, self.places, kind="sort")
        return np.flatnonzero(kept)

    def take(self, values: Any) -> Any:
        """These rows of a column that runs beside the new rows, if there is one."""
        return values if values is None or self._rows is None else values.take(self._rows)

    @lazy
    def cells(self) -> Any:
        return self.take(self.every)

    @lazy
    def weights(self) -> Any:
        return self.take(self.source.weights)

    @lazy
    def clusters(self) -> Any:
        return self.take(self.source.clusters)

    def count(self, cells: Sequence[int] = CELLS) -> int:
        return sum(self.counts[cell] for cell in cells)

    def members(self, cells: Sequence[int]) -> Bools:
        bits = np.uint8(sum(1 << cell for cell in cells))
        members: Bools = (bits >> self.cells & 1).view(bool)
        return members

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
