"""The best of all real rules, on or under the hull, without looking at most of them.

A curve only rises and moves right, so the points at two cuts box in all those between. Boxes
that cannot hold a winner are dropped, and the others are split, until no cut is left inside.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from rocviz.core.arrays import Bools, Floats, Ints
from rocviz.core.conditions import Conditions
from rocviz.core.limits import Test
from rocviz.core.roc.geometry import upper_hull
from rocviz.core.roc.hull import Hull
from rocviz.core.roc.spaces import ClassifierSpace, RocSpace, ScoreSpace
from rocviz.core.rules.base import Rule
from rocviz.core.rules.classifier import ClassifierRule
from rocviz.core.rules.constant import FLAG_EVERYBODY, FLAG_NOBODY
from rocviz.core.ties import TIE, winner

Loss = Callable[[Floats, Floats], Floats]
"""A value of FPR and TPR that never falls as FPR rises, and moves one way with TPR."""

_FAN = 32
_MARGIN = 1e-9
_NAMED = -1


@dataclass(frozen=True, eq=False)
class _Points:
    """Rules in ROC space. `owner` is the model's position, or `_NAMED`.

    Past the last model, it counts through the candidates of the space's own hull.
    """

    fpr: Floats
    tpr: Floats
    owner: Ints
    cut: Floats

    def passing(self, tests: Sequence[Test]) -> "_Points":
        kept = np.ones(len(self.fpr), bool)
        for test in tests:
            kept &= test(self.fpr, self.tpr)
        return _Points(self.fpr[kept], self.tpr[kept], self.owner[kept], self.cut[kept])

    def rule(self, space: RocSpace, point: int) -> Rule:
        if self.owner[point] == _NAMED:
            return FLAG_EVERYBODY if self.tpr[point] else FLAG_NOBODY
        model = space.models[self.owner[point]]
        if isinstance(space, ScoreSpace):
            return space.curves[model].rule_at(self.cut[point])
        return ClassifierRule(model)


def best_rule(
    space: RocSpace, region: Sequence[Test], loss: Loss, model: str | None = None
) -> Rule | None:
    """The rule in `region` with the least loss, of any model or of this one."""

    def rivals(found: _Points) -> Test:
        least = loss(found.fpr, found.tpr).min()
        return lambda fpr, tpr: loss(fpr, tpr) <= least + _MARGIN * abs(least)

    points = _contenders(space, region, rivals, model)
    if not len(points.fpr):
        return None
    return points.rule(space, winner(loss(points.fpr, points.tpr), points.fpr, points.owner))


def cheapest_rule(space: RocSpace, region: Sequence[Test], conditions: Conditions) -> Rule | None:
    """`best_rule` by expected cost, with no search if the hull's own best is in `region`."""
    hull = space.hull
    best = [winner(conditions.expected_cost(hull.fpr, hull.tpr), hull.fpr)]
    if all(test(hull.fpr[best], hull.tpr[best])[0] for test in region):
        return hull.rule(best[0])
    return best_rule(space, region, conditions.expected_cost)


def hull_within(space: RocSpace, region: Sequence[Test]) -> Hull:
    """The rules in `region` that are the cheapest there at some slope.

    The region must hold a rule. A stretch of the whole hull that lies in it stays as it is, so only
    the TPRs below and above that are searched.
    """
    hull, models = space.hull, len(space.models)
    kept = _Points(hull.fpr, hull.tpr, models + np.arange(len(hull)), hull.tpr).passing(region)
    lowest, highest = kept.tpr.min(initial=np.inf), kept.tpr.max(initial=-np.inf)
    if (np.diff(kept.owner) > 1).any():  # a guarantee may leave a constant rule on its own
        lowest, highest = np.inf, -np.inf

    def beyond(_fpr: Floats, tpr: Floats) -> Bools:
        outside: Bools = (tpr < lowest * (1 - TIE)) | (tpr > highest * (1 + TIE))
        return outside

    def rivals(found: _Points) -> Test:
        x, y = _corners(_joined([kept, found]))
        return lambda fpr, tpr: tpr >= np.interp(fpr, x, y, left=0) * (1 - _MARGIN)

    points = _joined([kept, _contenders(space, [*region, beyond], rivals)])
    x, y = _corners(points)
    nearest = y.searchsorted(points.tpr * (1 - TIE)).clip(max=len(y) - 1)
    on_corner = np.flatnonzero(
        np.isclose(points.fpr, x[nearest], TIE, 0) & np.isclose(points.tpr, y[nearest], TIE, 0)
    )
    keys = np.column_stack((nearest, points.owner))[on_corner]
    candidates = on_corner[np.unique(keys, axis=0, return_index=True)[1]]  # some are found twice

    @cache
    def rule(candidate: int) -> Rule:
        point = int(candidates[candidate])
        place = int(points.owner[point]) - models
        return points.rule(space, point) if place < 0 else hull.rule(place)

    corner = nearest[candidates]
    return Hull(x[corner], y[corner], corner, rule)


def _corners(points: _Points) -> tuple[Floats, Floats]:
    """The upper left hull, found by closing it below its first corner and right of its last."""
    x = np.concatenate(([points.fpr.min()], points.fpr, [2.0]))
    y = np.concatenate(([-1.0], points.tpr, [points.tpr.max()]))
    corners = upper_hull(x, y)[1:-1]
    return x[corners], y[corners]


def _contenders(
    space: RocSpace,
    region: Sequence[Test],
    rivals: Callable[[_Points], Test],
    model: str | None = None,
) -> _Points:
    """The rules in `region`, less those that `rivals` rules out given the ones found so far."""
    ends = np.array([0.0, 1.0])
    found = _Points(ends, ends, np.full(2, _NAMED), ends)
    owners = (
        np.arange(len(space.models)) if model is None else np.array([space.models.index(model)])
    )
    if isinstance(space, ClassifierSpace):
        listed = _Points(space.fpr[owners], space.tpr[owners], owners, space.tpr[owners])
        return _joined([found, listed]).passing(region)

    assert isinstance(space, ScoreSpace)
    # Only positives' scores are tried as cuts: any other adds false alarms and catches no more.
    curves = list(space.curves.values())
    spans = {
        owner: (np.array([0]), np.array([len(curves[owner].positives) - 1]))
        for owner in owners.tolist()
    }
    while spans:
        grids = {}
        for owner, (first, last) in spans.items():
            edges = _split(first, last)
            cuts = curves[owner].positives.scores[edges]
            grids[owner] = (edges, cuts, *curves[owner].rates_at(cuts))
        seen = [
            _Points(fpr.ravel(), tpr.ravel(), np.full(cuts.size, owner), cuts.ravel())
            for owner, (_, cuts, fpr, tpr) in grids.items()
        ]
        found = _joined([found, *seen]).passing(region)
        beats = [rivals(found)] if len(found.fpr) else []
        found = found.passing(beats)

        spans = {}
        for owner, (edges, cuts, fpr, tpr) in grids.items():
            hopeful = (np.diff(edges) > 1) & (cuts[:, :-1] < cuts[:, 1:])
            for test in (*region, *beats) if hopeful.any() else ():
                hopeful &= test(fpr[:, 1:], tpr[:, 1:]) | test(fpr[:, 1:], tpr[:, :-1])
            if hopeful.any():
                spans[owner] = (edges[:, :-1][hopeful], edges[:, 1:][hopeful])
    return found


def _split(first: Ints, last: Ints) -> Ints:
    """A row of evenly spaced positions for each span, its ends included."""
    widths = (last - first)[:, None]
    parts = min(max(int(widths.max()), 1), _FAN)
    edges: Ints = first[:, None] + widths * np.arange(parts + 1) // parts
    return edges


def _joined(parts: Sequence[_Points]) -> _Points:
    columns = zip(*((part.fpr, part.tpr, part.owner, part.cut) for part in parts), strict=True)
    return _Points(*map(np.concatenate, columns))
