"""Each model's curve, thinned for drawing. No row's score is in it: thresholds lie between them."""

import math
from collections.abc import Sequence

import numpy as np

from rocviz.core.arrays import Floats, Masses
from rocviz.core.roc.curves import Curve
from rocviz.core.roc.geometry import upper_hull
from rocviz.core.roc.spaces import ClassifierSpace, RocSpace, ScoreSpace
from rocviz.core.rules.base import Rule
from rocviz.core.rules.threshold import ThresholdRule
from rocviz.figures.style import prominent_models, space_colours
from rocviz.live.rules import Json

NAMED_MODELS = 8
"""The legend and the right-hand panels show at most this many models."""
_WITH_THRESHOLDS, _SKETCHED, _POINTS = 16, 300, 1000
_RISKS = np.concatenate((np.arange(1, 10) / 1e4, np.arange(1, 10) / 1e3, np.arange(1, 100) / 100))
"""The threshold probabilities of a decision curve."""
_ENVELOPE_CORNERS = 40


def model_curves(
    validation: RocSpace, test: RocSpace | None, rules: Sequence[Rule], detail: float
) -> list[Json]:
    """The models to draw, foremost first. `rules` are among their thresholds.

    `detail`, up to 1, scales the number of models and of points.
    """
    colours, prominent = space_colours(validation), prominent_models(validation)
    if isinstance(validation, ScoreSpace):
        assert test is None or isinstance(test, ScoreSpace)
        entries = _curves(validation, test, prominent, rules, detail)
    else:
        assert isinstance(validation, ClassifierSpace)
        assert test is None or isinstance(test, ClassifierSpace)
        drawn = list(dict.fromkeys([*prominent, *validation.models]))[: math.ceil(_POINTS * detail)]
        entries = [_point(model, validation, test) for model in drawn]
    for place, entry in enumerate(entries[: len(prominent)]):
        entry |= {"colour": colours[entry["name"]], "named": place < NAMED_MODELS}
    return entries


def _point(model: str, validation: ClassifierSpace, test: ClassifierSpace | None) -> Json:
    entry: Json = {"name": model, "point": validation.points[model]}
    return entry if test is None else entry | {"testPoint": test.points[model]}


def _curves(
    validation: ScoreSpace,
    test: ScoreSpace | None,
    prominent: list[str],
    rules: Sequence[Rule],
    detail: float,
) -> list[Json]:
    curves = validation.curves
    others = sorted(curves.keys() - prominent, key=lambda m: (-sum(curves[m].auc_bounds()), m))
    models = [*prominent, *others][: math.ceil(_SKETCHED * detail)]
    foremost = models[:_WITH_THRESHOLDS]
    points = math.ceil(detail * min(150, 700 / len(foremost)))
    entries = []
    for place, model in enumerate(foremost):
        own = [r.threshold for r in rules if isinstance(r, ThresholdRule) and r.model == model]
        entry = _thresholds(
            curves[model], None if test is None else test.curves[model], own, points
        )
        if test is not None:
            entry["testCurve"] = _sketch(test.curves[model], points)
        if place < min(NAMED_MODELS, len(prominent)):
            entry |= {"auc": f"{curves[model].auc:.3f}", "ratios": _ratios(curves[model])}
        entries.append(entry)
    return entries + [{"name": m, "curve": _sketch(curves[m], 12)} for m in models[len(foremost) :]]


def _turning_cuts(curve: Curve, points: int) -> Floats:
    """The drawing cuts, less those in the middle of a level or an upright stretch."""
    cuts = curve.drawing_cuts(points)
    fpr, tpr = (np.concatenate(([0], rates, [np.nan])) for rates in curve.rates_at(cuts))
    turning: Floats = cuts[(fpr[:-2] != fpr[2:]) & (tpr[:-2] != tpr[2:])]
    return turning


def _sketch(curve: Curve, points: int) -> Json:
    fpr, tpr = curve.rates_at(_turning_cuts(curve, points))
    return {"fpr": _short(fpr, 3), "tpr": _short(tpr, 3)}


def _thresholds(curve: Curve, test: Curve | None, picked: list[float], points: int) -> Json:
    """Thresholds from the strictest on, with the exact counts of each."""
    turns = [curve.rule_at(cut) for cut in _turning_cuts(curve, points).tolist()]
    edges = _bin_edges(curve)
    wanted = [*(r.threshold for r in turns if isinstance(r, ThresholdRule)), *picked, *edges]
    if curve.holds_probabilities:
        wanted += _RISKS.tolist()
    cuts = np.unique(curve.sign * np.array(wanted))[::-1]
    cuts = cuts[np.isfinite(cuts)]
    return {
        "name": curve.model,
        "sign": "≥" if curve.sign > 0 else "≤",
        "probabilities": curve.holds_probabilities,
        "edges": edges,
        "thresholds": (curve.sign * cuts + 0.0).tolist(),
        "counts": _counts(curve, cuts),
        "testCounts": test and _counts(test, cuts),
        "envelope": _envelope(*curve.rates_at(cuts)),
    }


def _counts(curve: Curve, cuts: Floats) -> Json:
    negatives, positives = (
        _short(np.append(ranking.mass_at(cuts), ranking.total), 8)
        for ranking in (curve.negatives, curve.positives)
    )
    return {
        "fp": negatives[:-1],
        "tp": positives[:-1],
        "negatives": negatives[-1],
        "positives": positives[-1],
    }


def _bin_edges(curve: Curve) -> list[float]:
    """Round, even edges around the bulk of each class, and around tails that are not long."""
    (inner_low, inner_high), (low, high) = (_score_range(curve, tail) for tail in (0.1, 0.002))
    if room := (inner_high - inner_low) / 2:
        low, high = max(low, inner_low - room), min(high, inner_high + room)
    bins = min(40, max(12, math.isqrt(len(curve.positives) + len(curve.negatives))))
    span = max(high - low, 1e-9 * abs(high), 1e-290) if high > low else abs(high) or 1.0
    power = math.floor(math.log10(span / bins))
    step = next(size for size in (1, 2, 5, 10) if size * 10.0**power >= span / bins / 1.3)
    first, last = (math.floor(end / (step * 10.0**power) + 1e-9) for end in (low, high))
    if curve.holds_probabilities and high == 1 and first < last:
        last -= 1
    return [float(f"{k * step}e{power}") for k in range(first, last + 2)]


def _score_range(curve: Curve, tail: float) -> tuple[float, float]:
    """Around all but this share of each class at each end."""
    shares = np.array([tail, 0.5, 1 - tail])
    marks = np.append(curve.positives.score_at(shares), curve.negatives.score_at(shares))
    marks = curve.sign * marks[abs(marks) < 1e300]
    return (float(marks.min()), float(marks.max())) if len(marks) else (0.0, 1.0)


def _envelope(fpr: Floats, tpr: Floats) -> Json:
    """The model's own best rule at each slope, through enough of its corners to draw its cost."""
    fpr, tpr = (np.concatenate(([0], rates, [1])) for rates in (fpr, tpr))
    corners = upper_hull(fpr, tpr)
    places = np.linspace(0, len(corners) - 1, _ENVELOPE_CORNERS).round().astype(int)
    kept = corners[np.unique(places)[::-1]]
    fpr, tpr = fpr[kept], tpr[kept]
    with np.errstate(divide="ignore"):
        slopes = np.minimum(abs(np.diff(tpr) / np.diff(fpr)), 1e300)
    picks = [{"fpr": x, "tpr": y} for x, y in zip(_short(fpr, 6), _short(tpr, 6), strict=True)]
    return {"breaks": _short(slopes, 6), "picks": picks}


def _ratios(curve: Curve) -> Json:
    """The share of positives caught at each ratio of FPR to TPR, which gives average precision.

    Ratios within a tenth of each other are pooled. That moves it by under 0.0002 at any prior.
    """
    _, false, true = curve.frontier()
    caught = np.diff(true, prepend=0) / curve.positives.total
    kept = caught > 0
    ratios = (false[kept] / curve.negatives.total) / (true[kept] / curve.positives.total)
    logs = np.log(ratios.clip(1e-30, 1e30))
    pools = (10 * (logs - logs.min())).astype(np.intp)
    shares, sums = np.bincount(pools, caught[kept]), np.bincount(pools, caught[kept] * logs)
    used = shares > 0
    return {
        "values": _short(np.exp(sums[used] / shares[used]), 6),
        "shares": _short(shares[used], 6),
    }


def _short(values: Masses, digits: int) -> list[float]:
    if values.dtype.kind != "f":
        return list(values.tolist())
    return [float(f"{value:.{digits}g}") for value in values.tolist()]
