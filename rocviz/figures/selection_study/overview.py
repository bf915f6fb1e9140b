"""Figures over all data sets: the summary, mismatch, and the two readings of ROCCH."""

from textwrap import wrap
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from rocviz.figures.selection_study.panels import Panels, colours_of, title_of
from rocviz.figures.style import NEUTRAL, new_figure, plain, selector_symbol
from rocviz.study.selection.summary import Summary

_LEGEND = {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"}


def summary_figure(summary: Summary, *, metric: str, width: int) -> go.Figure:
    """Each selector's mean regret and mean rank, with their intervals, from the best down."""
    table = summary.selectors
    names = [
        "<br>".join(map(plain, wrap(title_of(selector), 20, max_lines=2, placeholder="…")))
        for selector in table["selector"]
    ]
    colours = colours_of(table["selector"])
    panels = Panels(2, width // 320, width=width, height=38 * len(table) + 10, gap=70)
    axes: dict[str, dict[str, Any]] = {
        "regret": {"title": {"text": f"Mean regret in {metric} cost"}, "rangemode": "tozero"},
        "rank": {"title": {"text": "Mean rank (1 is best)"}, "range": [0.7, len(table) + 0.3]},
    }
    for panel, (quantity, axis) in enumerate(axes.items()):
        labels = {"showticklabels": panels.is_leftmost(panel), "tickfont": {"size": 13}}
        rows = {"tickvals": list(range(len(names))), "ticktext": names, "showline": False}
        zero = {"zeroline": True, "zerolinecolor": NEUTRAL}
        panels.axes(panel, "", axis | zero, rows | labels | {"range": [len(names) - 0.5, -0.7]})
        for place, selector in enumerate(table["selector"]):
            row = table.iloc[[place]]
            panels.add(
                panel,
                type="scatter",
                x=row[quantity],
                y=[place],
                mode="markers+text",
                texttemplate="%{x:.3~g}",
                textposition="top center",
                textfont={"size": 12, "color": NEUTRAL},
                cliponaxis=False,
                error_x=_bars(row, quantity),
                **_look(selector, colours, row, quantity, "x"),
            )
    # A saved image lacks the page's font, and needs room for the names in a wider one.
    return panels.figure().update_layout(margin_l=115)


def mismatch_figure(table: pd.DataFrame, *, metric: str) -> go.Figure:
    """Mean regret as the slope that selectors are told moves away from the true one."""
    factors = sorted(table["mismatch"].unique())
    figure = new_figure(
        height=460,
        legend=_LEGEND,
        xaxis={
            "type": "log",
            "tickvals": factors,
            "ticktext": [f"×{factor:g}" for factor in factors],
            "title": {"text": "Slope told ÷ true slope"},
        },
        yaxis={"title": {"text": f"Mean regret in {metric} cost"}, "rangemode": "tozero"},
    )
    colours = colours_of(table["selector"])
    for selector, rows in table.groupby("selector", sort=False):
        look = _look(str(selector), colours, rows, "regret", "y")
        dash = "dot" if selector == "exp-cost-min" else "solid"  # it lies on ROCCH's line
        figure.add_scatter(x=rows["mismatch"], y=rows["regret"], line_dash=dash, **look)
    return figure


def readings_figure(table: pd.DataFrame, *, metric: str) -> go.Figure:
    """Mean cost at each prior ratio, a bar for each selector."""
    figure = new_figure(
        height=380,
        legend=_LEGEND,
        xaxis={"type": "category", "title": {"text": "Prior ratio"}},
        yaxis={"title": {"text": f"Mean {metric} cost"}},
    )
    colours = colours_of(table["selector"])
    for selector, rows in table.groupby("selector", sort=False):
        figure.add_bar(
            x=[f"{ratio:g}" for ratio in rows["prior_ratio"]],
            y=rows["cost"],
            name=title_of(str(selector)),
            marker_color=colours[str(selector)],
            texttemplate="%{y:.2f}",
            textposition="outside",
            textfont_color=NEUTRAL,
            cliponaxis=False,
            hovertemplate="%{fullData.name}: %{y:.3~g}<extra></extra>",
        )
    return figure


def _bars(rows: pd.DataFrame, quantity: str) -> dict[str, Any]:
    return {
        "array": rows[f"{quantity}_high"] - rows[quantity],
        "arrayminus": rows[quantity] - rows[f"{quantity}_low"],
        "width": 0,
        "thickness": 2,
    }


def _look(
    selector: str, colours: dict[str, str], rows: pd.DataFrame, quantity: str, axis: str
) -> dict[str, Any]:
    name = plain(title_of(selector))
    interval = "95% interval %{customdata[0]:.3~g} to %{customdata[1]:.3~g}"
    return {
        "name": name,
        "marker": {"color": colours[selector], "symbol": selector_symbol(selector), "size": 10},
        "line_color": colours[selector],
        "customdata": rows[[f"{quantity}_low", f"{quantity}_high"]],
        "hovertemplate": f"{name}: %{{{axis}:.3~g}}<br>{interval}<extra></extra>",
    }
