"""A chosen rule in ROC space, with what its limits allow and its ranges leave open."""

from dataclasses import replace

import numpy as np
import plotly.graph_objects as go

from rocviz.core.arrays import Floats
from rocviz.core.limits import allowed_region
from rocviz.core.numbers import percent
from rocviz.core.performance import Performance
from rocviz.core.phrases import rule_label
from rocviz.core.roc.spaces import RocSpace
from rocviz.figures.roc import fpr_floor, roc_figure
from rocviz.figures.style import NEUTRAL, plain
from rocviz.record.record import YOUDEN, Record

ACCENT = "#d6456b"
"""What is the user's own, and no model's colour."""
LEGEND_BELOW = {"orientation": "h", "yref": "container", "yanchor": "bottom", "y": 0, "x": 0}


def decision_figure(space: RocSpace, record: Record, *, log_fpr: bool | None = None) -> go.Figure:
    """The curves and the pick, over the allowed region and the stretch that can be optimal."""
    pick, limits, youden = record.pick, record.request.limits, record.baselines[YOUDEN]
    stretch, hybrid = record.robustness.stretch, record.robustness.hybrid
    log_fpr = 0 < pick.fpr < 0.005 if log_fpr is None else log_fpr
    floor = fpr_floor(space) if log_fpr else 0.0
    beneath = []
    if limits:
        fpr, tpr = allowed_region(pick.conditions, limits)
        beneath.append(
            _path(np.append(fpr, fpr[:1]), np.append(tpr, tpr[:1]), floor)
            | {"name": "allowed by the limits", "fill": "toself"}
            | {"fillcolor": "rgba(0, 158, 115, 0.14)", "line": {"width": 1, "color": NEUTRAL}}
        )
    if len(stretch) > 1:
        fpr, tpr = np.array([(corner.fpr, corner.tpr) for corner in stretch]).T
        beneath.append(
            _path(fpr, tpr, floor)
            | {"name": "best within your ranges", "opacity": 0.45}
            | {"line": {"width": 12, "color": ACCENT}}
        )
    above = [_mark(youden, floor, "Youden's cut-off", rule_label(youden.rule), "circle")]
    if hybrid is not None:
        mix = f"{rule_label(hybrid.strict)} mixed with {rule_label(hybrid.lenient)}"
        above.append(_mark(hybrid, floor, "random hybrid", mix, "diamond"))

    figure = roc_figure(space, picks=[replace(pick, selector="this rule")], log_fpr=log_fpr)
    figure.update_traces(
        selector={"name": "this rule"}, marker={"size": 16, "line": {"width": 2, "color": ACCENT}}
    )
    figure.add_traces([trace | {"zorder": -1} for trace in beneath] + above)
    return figure.update_layout(legend=LEGEND_BELOW, height=520)


def _path(fpr: Floats, tpr: Floats, floor: float) -> dict[str, object]:
    """Straight edges between points in any order. A log axis bends them, and needs more points."""
    if floor:
        near = np.geomspace(min(floor, 0.01), 0.5, max(2, 200 // len(fpr)))
        along = np.concatenate(([0], near, 1 - near[::-1], [1]))
        place = (np.arange(len(fpr) - 1)[:, None] + along).ravel()
        fpr, tpr = (np.interp(place, np.arange(len(rates)), rates) for rates in (fpr, tpr))
    return {"mode": "lines", "x": np.maximum(fpr, floor), "y": tpr, "hoverinfo": "skip"}


def _mark(point: Performance, floor: float, name: str, rule: str, symbol: str) -> dict[str, object]:
    rates = f"FPR {percent(point.fpr, 3)}, TPR {percent(point.tpr, 3)}"
    return {
        "mode": "markers",
        "x": [max(point.fpr, floor)],
        "y": [point.tpr],
        "name": name,
        "marker": {"symbol": f"{symbol}-open", "size": 12, "color": ACCENT, "line": {"width": 2}},
        "cliponaxis": False,
        "hovertemplate": f"<b>{name}</b>: {plain(rule)}<br>{plain(rates)}<extra></extra>",
    }
