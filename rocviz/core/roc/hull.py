"""The ROC convex hull, and the rules on its corners."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from operator import getitem

import numpy as np

from rocviz.core.arrays import Floats, Ints, Masses
from rocviz.core.lazy import lazy
from rocviz.core.roc.curves import Curve
from rocviz.core.roc.geometry import ROUNDING, chain_hull, upper_hull
from rocviz.core.rules.base import Rule
from rocviz.core.rules.constant import FLAG_EVERYBODY, FLAG_NOBODY

_BLOCK = 32
_SKETCH_FROM = 20_000


@dataclass(frozen=True, eq=False)
class Hull:
    """The candidates: every rule on a strict corner of the hull, by FPR and then by model.

    `fpr`, `tpr` and `corner` have an entry for each candidate; models may share a corner.
    `rule(i)` is candidate i, worked out on first use. The first and last are the named rules.
    """

    fpr: Floats
    tpr: Floats
    corner: Ints
    rule: Callable[[int], Rule]

    def __len__(self) -> int:
        return len(self.corner)

    def __reduce__(self) -> tuple[object, ...]:
        """`rule` is a closure, which cannot be pickled, so its results go instead."""
        return Hull, (self.fpr, self.tpr, self.corner, partial(getitem, self.rules))

    @property
    def rules(self) -> list[Rule]:
        return [self.rule(candidate) for candidate in range(len(self))]

    @property
    def models(self) -> set[str]:
        """The models that have a rule on a corner."""
        return {rule.model for rule in self.rules if rule.model is not None}

    @lazy
    def leaders(self) -> Ints:
        """The first candidate on each corner, which wins a tie there."""
        return np.flatnonzero(np.diff(self.corner, prepend=-1))

    @lazy
    def corners(self) -> tuple[Floats, Floats]:
        """FPR and TPR of each corner, from (0, 0) to (1, 1)."""
        return self.fpr[self.leaders], self.tpr[self.leaders]

    @lazy
    def edge_slopes(self) -> Floats:
        """Falling slopes of the edges. Corner k is the best between slopes k - 1 and k."""
        fpr, tpr = self.corners
        with np.errstate(divide="ignore"):
            return np.diff(tpr) / np.diff(fpr)


def hull_of_points(
    x: Masses, y: Masses, rule: Callable[[int], Rule], *, totals: tuple[float, float] = (1, 1)
) -> Hull:
    """The hull of points listed in their models' order, where point i belongs to `rule(i)`.

    `x` and `y` are false and true positives out of `totals`: integer counts, or rates.
    """
    all_x = np.concatenate(([0], x, totals[:1])).astype(x.dtype)
    all_y = np.concatenate(([0], y, totals[1:])).astype(y.dtype)
    corners = upper_hull(all_x, all_y)
    corner_x, corner_y = all_x[corners], all_y[corners]

    # x + y rises strictly along the hull, so it finds the one corner that a point can be on.
    slack = 10 * ROUNDING if x.dtype.kind == "f" else 0
    nearest = (corner_x + corner_y).searchsorted((x + y) * (1 - slack)).clip(max=len(corners) - 1)
    on_corner = (abs(corner_x[nearest] - x) <= slack * x) & (
        abs(corner_y[nearest] - y) <= slack * y
    )
    points = np.flatnonzero(on_corner & (nearest > 0) & (nearest < len(corners) - 1))
    points = points[nearest[points].argsort(kind="stable")]
    corner = np.concatenate(([0], nearest[points], [len(corners) - 1]))

    @cache
    def candidate_rule(candidate: int) -> Rule:
        if candidate == 0:
            return FLAG_NOBODY
        return FLAG_EVERYBODY if candidate > len(points) else rule(int(points[candidate - 1]))

    return Hull(corner_x[corner] / totals[0], corner_y[corner] / totals[1], corner, candidate_rule)


def hull_of_curves(curves: Sequence[Curve]) -> Hull:
    """The hull of curves that rank the same rows."""
    first = curves[0]
    weighted = first.positives.tail is not None
    sketch = _sketch(curves) if len(first.positives) >= _SKETCH_FROM else None
    cuts, x, y = zip(*(_own_corners(curve, sketch) for curve in curves), strict=True)
    owner = np.repeat(np.arange(len(curves)), [len(own) for own in cuts])
    all_cuts = np.concatenate(cuts)
    return hull_of_points(
        np.concatenate(x),
        np.concatenate(y),
        lambda point: curves[owner[point]].rule_at(all_cuts[point]),
        totals=(1, 1) if weighted else (first.negatives.total, first.positives.total),
    )


def _own_corners(
    curve: Curve, sketch: tuple[Floats, Floats] | None
) -> tuple[Floats, Masses, Masses]:
    """The points of one curve that can be corners: cuts, and counts (rates, with weights)."""
    if sketch is None:
        cuts, x, y = curve.frontier()
    else:
        cuts = _cuts_near(curve, sketch)
        x, y = curve.negatives.mass_at(cuts)[::-1], curve.positives.mass_at(cuts)[::-1]
        cuts = cuts[::-1]
    if not len(cuts):
        return cuts, x, y
    if curve.positives.tail is not None:
        x, y = x / curve.negatives.total, y / curve.positives.total
    kept = chain_hull(x, y)
    return cuts[kept], x[kept], y[kept]


def _block_edges(curve: Curve, block: int) -> Floats:
    scores = curve.positives.scores
    return np.append(scores[::block], scores[-1])


def _sketch(curves: Sequence[Curve]) -> tuple[Floats, Floats]:
    """The hull of a few of the points. The true hull is nowhere below it."""
    fpr, tpr = zip(*(c.rates_at(_block_edges(c, 8 * _BLOCK)) for c in curves), strict=True)
    x, y = np.concatenate(([0], *fpr, [1])), np.concatenate(([0], *tpr, [1]))
    corners = upper_hull(x, y)
    return x[corners], y[corners]


def _cuts_near(curve: Curve, sketch: tuple[Floats, Floats]) -> Floats:
    """Ascending cuts, less the blocks of positives whose bounding box lies under the sketch."""
    edges = _block_edges(curve, _BLOCK)
    fpr, tpr = curve.rates_at(edges)
    reaches = tpr[:-1] >= np.interp(fpr[1:], *sketch) * (1 - 1e-9)
    reaches &= (edges[:-1] < edges[1:]) | (np.diff(tpr, prepend=2)[:-1] < 0)  # a tie counts once
    scores = curve.positives.scores
    cuts = scores[np.repeat(reaches, _BLOCK)[: len(scores)]]
    return cuts[np.concatenate(([True], cuts[1:] != cuts[:-1]))] if len(cuts) else cuts
