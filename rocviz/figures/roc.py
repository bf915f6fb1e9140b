"""ROC curves, their hull, and picks on it."""

from collections.abc import Iterable, Mapping

import numpy as np
import plotly.graph_objects as go

from rocviz.core.arrays import Floats
from rocviz.core.methods.picks import Pick
from rocviz.core.numbers import percent
from rocviz.core.phrases import rule_label
from rocviz.core.roc.curves import Curve
from rocviz.core.roc.spaces import ClassifierSpace, RocSpace, ScoreSpace
from rocviz.figures.style import (
    GRID,
    NEUTRAL,
    new_figure,
    plain,
    prominent_models,
    selector_symbol,
    selector_title,
    space_colours,
)

_RATES = "FPR %{customdata[0]:.4~p}, TPR %{customdata[1]:.4~p}"
_MARGIN = 0.02
_FAINT = "rgba(128, 134, 145, 0.3)"


def roc_figure(
    space: RocSpace,
    *,
    picks: Mapping[str, Pick] | Iterable[Pick] = (),
    log_fpr: bool = False,
) -> go.Figure:
    """Every model and the hull; `picks`, with the first one's iso-performance line.

    Curves are thinned for drawing. The hull is exact.
    """
    floor = fpr_floor(space) if log_fpr else 0.0
    colours = space_colours(space)
    traces = [
        _line(np.array([0.0, 1.0]), np.array([0.0, 1.0]), floor)
        | {"line": {"color": GRID, "width": 1}, "hoverinfo": "skip", "showlegend": False},
        _line(*space.hull.corners, floor)
        | {"name": "hull", "line": {"color": NEUTRAL, "width": 7}, "opacity": 0.35}
        | {"hoverinfo": "skip"},
    ]
    prominent = set(prominent_models(space))
    traces += _model_traces(space, colours, prominent, floor)
    traces.append(_corner_trace(space, colours, floor))
    traces += _pick_traces(
        list(picks.values() if isinstance(picks, Mapping) else picks), colours, floor
    )
    share_axis = {"range": [-_MARGIN, 1 + _MARGIN], "tickformat": ".3~p", "constrain": "domain"}
    x_axis = _log_axis(floor) if log_fpr else share_axis
    square = {} if log_fpr else {"scaleanchor": "x"}
    figure = new_figure(
        xaxis=x_axis | {"title": {"text": "False positive rate (negatives flagged)"}},
        yaxis=share_axis | square | {"title": {"text": "True positive rate (positives caught)"}},
        height=480,
    )
    return figure.add_traces(traces)


def fpr_floor(space: RocSpace) -> float:
    """Where a log axis puts an FPR of 0: the power of ten below half the least FPR above 0."""
    least = space.hull.fpr[space.hull.fpr > 0].min()
    if isinstance(space, ScoreSpace):
        least = min(least, 1 / len(space.curves[space.models[0]].negatives))
    return float(10 ** np.floor(np.log10(min(least, 0.1) / 2)))


def _log_axis(floor: float) -> dict[str, object]:
    lowest = round(np.log10(floor))
    ticks = 10.0 ** np.arange(lowest, 1)
    return {
        "type": "log",
        "range": [lowest * (1 + _MARGIN), -lowest * _MARGIN],
        "tickvals": ticks.tolist(),
        "ticktext": ["0", *map(percent, ticks[1:])],
    }


def _placed(fpr: Floats, floor: float) -> Floats:
    """Rates below twice the floor are squeezed above it, so that lines reach an FPR of 0."""
    return np.maximum(fpr, floor + fpr / 2)


def _line(fpr: Floats, tpr: Floats, floor: float) -> dict[str, object]:
    """Straight edges. A log axis bends them, so there they get more points."""
    if floor:
        between = np.setdiff1d(np.geomspace(floor / 10, 1, 120), fpr)
        fpr, tpr = np.append(fpr, between), np.append(tpr, np.interp(between, fpr, tpr))
        order = fpr.argsort(kind="stable")
        fpr, tpr = fpr[order], tpr[order]
    return {"type": "scatter", "mode": "lines", "x": _placed(fpr, floor), "y": tpr}


def _points(fpr: Floats, tpr: Floats, floor: float, *more: Floats) -> dict[str, object]:
    return {
        "type": "scatter",
        "x": _placed(fpr, floor).astype(np.float32),
        "y": tpr.astype(np.float32),
        "customdata": np.column_stack((fpr, tpr, *more)),
    }


def _model_traces(
    space: RocSpace, colours: Mapping[str, str], prominent: set[str], floor: float
) -> list[dict[str, object]]:
    detail = int(np.clip(2000 // len(space.models), 50, 300))
    traces = []
    for model in sorted(space.models, key=prominent.__contains__):
        colour = colours[model] if model in prominent else _FAINT
        name = plain(model)
        look: dict[str, object] = {"name": name, "legendgroup": model}
        if isinstance(space, ScoreSpace):
            look["line"] = {"color": colour, "width": 2}
            traces += _curve_traces(space.curves[model], look, detail, floor)
        elif isinstance(space, ClassifierSpace):
            fpr, tpr = np.array([space.points[model]]).T
            marker = {"color": colour, "size": 9}
            hover = f"<b>{name}</b><br>{_RATES}<extra></extra>"
            traces.append(
                _points(fpr, tpr, floor)
                | look
                | {"mode": "markers", "marker": marker, "hovertemplate": hover}
            )
    return traces


def _curve_traces(
    curve: Curve, look: dict[str, object], detail: int, floor: float
) -> list[dict[str, object]]:
    cuts = curve.drawing_cuts(detail)
    fpr, tpr = curve.rates_at(cuts)
    line = _line(np.append(0, fpr), np.append(0, tpr), floor) | look | {"hoverinfo": "skip"}
    side = "or more" if curve.sign > 0 else "or less"
    hover = f"<b>{look['name']}</b><br>scores of about %{{customdata[2]:.4~g}} {side}<br>{_RATES}"
    targets = _points(fpr, tpr, floor, curve.sign * cuts) | look
    return [
        line,
        targets | {"mode": "none", "showlegend": False, "hovertemplate": hover + "<extra></extra>"},
    ]


def _corner_trace(space: RocSpace, colours: Mapping[str, str], floor: float) -> dict[str, object]:
    rules = [space.hull.rule(int(candidate)) for candidate in space.hull.leaders]
    return _points(*space.hull.corners, floor) | {
        "mode": "markers",
        "marker": {
            "size": 6 if len(rules) < 60 else 3,
            "color": [colours.get(rule.model or "", NEUTRAL) for rule in rules],
        },
        "text": [plain(rule_label(rule)) for rule in rules],
        "hovertemplate": f"<b>%{{text}}</b><br>a corner of the hull<br>{_RATES}<extra></extra>",
        "showlegend": False,
    }


def _pick_traces(
    picks: list[Pick], colours: Mapping[str, str], floor: float
) -> list[dict[str, object]]:
    if not picks:
        return []
    slope = picks[0].conditions.slope
    intercept = picks[0].tpr - slope * picks[0].fpr
    ends = np.clip([-intercept / slope, (1 - intercept) / slope], 0, 1)
    traces = [
        _line(ends, intercept + slope * ends, floor)
        | {"name": "iso-performance line", "hoverinfo": "skip"}
        | {"line": {"color": NEUTRAL, "dash": "dash", "width": 1.5}}
    ]
    if picks[0].conditions.per_case:  # equal rates of cases then need not cost the same
        traces.clear()
    for place, pick in enumerate(picks):
        # Picks on one point nest, each outline larger than the last.
        beneath = sum((other.fpr, other.tpr) == (pick.fpr, pick.tpr) for other in picks[:place])
        title = selector_title(pick.selector)
        traces.append(
            _points(np.array([pick.fpr]), np.array([pick.tpr]), floor)
            | {
                "mode": "markers",
                "name": title,
                "marker": {
                    "symbol": selector_symbol(pick.selector) + ("-open" if beneath else ""),
                    "size": 14 + 7 * beneath,
                    "color": colours.get(pick.model or "", NEUTRAL),
                    "line": {"width": 1.5},
                },
                "cliponaxis": False,
                "hovertemplate": f"<b>{title}</b>: {plain(rule_label(pick.rule))}<br>{_RATES}"
                "<extra></extra>",
            }
        )
    return traces
