"""Reliability diagrams, and the selectors' costs with their intervals."""

import plotly.graph_objects as go

from rocviz.core.stats.reliability import Reliability
from rocviz.figures.style import NEUTRAL, PALETTE, new_figure
from rocviz.record.statistics import BootstrapReport

_LEGEND = {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"}


def reliability_figure(bands: Reliability, colour: str) -> go.Figure:
    """One model before and after calibration. Honest probabilities lie on the diagonal."""
    stated = [bands.after] if bands.before is None else [bands.before, bands.after]
    top = min(1.0, 1.1 * max(values.max() for values in (bands.high, *stated)))
    axis = {"range": [-0.04 * top, 1.04 * top], "tickformat": "~%", "nticks": 6}
    figure = new_figure(
        height=320,
        legend=_LEGEND,
        xaxis={"title": "Stated probability", **axis},
        yaxis={"title": "Share that are positive", **axis},
    )
    figure.add_shape(
        type="line", x0=0, y0=0, x1=1, y1=1, layer="below", line={"color": NEUTRAL, "width": 1}
    )
    common = {
        "y": bands.observed,
        "customdata": bands.rows,
        "mode": "lines+markers",
        "showlegend": True,
        "hovertemplate": "Said %{x:.3~%}; %{y:.3~%} of %{customdata:,} rows are positive",
    }
    if bands.before is not None:
        figure.add_scatter(
            x=bands.before,
            name="Before",
            line={"color": NEUTRAL, "dash": "dot", "width": 1.5},
            marker={"symbol": "circle-open", "size": 7},
            **common,
        )
    figure.add_scatter(
        x=bands.after,
        name="After calibration",
        line={"color": colour, "width": 2},
        marker={"size": 7},
        error_y={
            "array": bands.high - bands.observed,
            "arrayminus": bands.observed - bands.low,
            "thickness": 0.8,
            "width": 0,
        },
        **common,
    )
    return figure


def costs_figure(report: BootstrapReport) -> go.Figure:
    """Each selector's out-of-bag cost and interval, beside its in-sample cost."""
    shown = {
        name: (each.in_sample_cost, each.out_of_bag_cost, *each.interval)
        for name, each in report.selectors.items()
        if each.out_of_bag_cost is not None and each.interval is not None
    }
    figure = new_figure(
        height=130 + 30 * len(shown),
        legend=_LEGEND,
        xaxis={"title": f"{report.metric.capitalize()} cost", "rangemode": "nonnegative"},
        yaxis={"autorange": "reversed", "showgrid": False},
    )
    figure.add_scatter(
        x=[cost for _, cost, _, _ in shown.values()],
        y=list(shown),
        name="Out of bag, with interval",
        mode="markers",
        marker={"color": PALETTE[0], "size": 9},
        error_x={
            "array": [high - cost for _, cost, _, high in shown.values()],
            "arrayminus": [cost - low for _, cost, low, _ in shown.values()],
            "width": 0,
        },
        hovertemplate="%{y}: %{x:.3g} out of bag<extra></extra>",
    )
    figure.add_scatter(
        x=[in_sample for in_sample, *_ in shown.values()],
        y=list(shown),
        name="In sample",
        mode="markers",
        marker={"color": PALETTE[1], "size": 9, "symbol": "diamond"},
        hovertemplate="%{y}: %{x:.3g} in sample<extra></extra>",
    )
    return figure
