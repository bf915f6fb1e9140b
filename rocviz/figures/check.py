"""A check's periods or groups, each with its interval, against the forecast."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any

import plotly.graph_objects as go

from rocviz.core.checking.findings import LIMITED_MEASURES, Findings
from rocviz.figures.style import NEUTRAL, PALETTE, new_figure, plain
from rocviz.record.check import CheckRecord

_FINE, _WORSE, _BAND = PALETTE[0], PALETTE[4], "rgba(128, 134, 145, 0.18)"
_PANEL, _SPACE, _TITLE = 118, 58, 40
"""In pixels: a panel's height, the space between two, and that above the first."""
_MOST_TICKS, _PHONE_LETTERS = 4, 40


def check_figure(check: CheckRecord, titles: Mapping[str, str]) -> go.Figure:
    """A panel for each measure in `titles`. Small groups get small, pale marks and long bars."""
    groups = check.groups or {"All rows": check.overall}
    height = len(titles) * (_PANEL + _SPACE)
    step = -(-len(groups) // _MOST_TICKS) if check.unit else 1
    # Names go under every panel if they fit level on a phone.
    is_brief = len(list(groups)[::step]) * (max(map(len, groups)) + 2) <= _PHONE_LETTERS
    figure = new_figure(
        height=height + 40 if is_brief else height + 110,
        margin={"t": 30},
        dragmode=False,
        legend={"orientation": "h", "yanchor": "bottom", "y": 1, "x": 0, "itemclick": False},
    )
    for panel, (measure, title) in enumerate(titles.items()):
        number = str(panel + 1) if panel else ""
        axes = {"xaxis": f"x{number}", "yaxis": f"y{number}"}
        top = 1 - (panel * (_PANEL + _SPACE) + _TITLE) / height
        figure.layout[f"xaxis{number}"] = {
            "tickvals": list(range(len(groups)))[::step],
            "ticktext": [plain(_cut(name)) for name in groups][::step],
            "range": [-0.6, len(groups) - 0.4],
            "showgrid": False,
            "anchor": axes["yaxis"],
            "showticklabels": is_brief or panel == len(titles) - 1,
            "tickangle": 0 if is_brief else None,
        }
        figure.layout[f"yaxis{number}"] = {
            "domain": [max(top - _PANEL / height, 0), top],
            "tickformat": "~%",
            "nticks": 5,
            "anchor": axes["xaxis"],
        }
        figure.add_annotation(
            text=f"<b>{title}</b>",
            xref="paper",
            yref="paper",
            x=0,
            y=top,
            xanchor="left",
            yanchor="bottom",
            showarrow=False,
        )
        _references(figure, check, measure, axes, len(groups))
        _shade_failures(figure, check, axes, named=not panel)
        for worse in (False, True):
            figure.add_trace(_marks(groups, measure, worse).update(axes))
    seen: set[str] = set()
    for trace in figure.data:
        trace.showlegend = bool(trace.name and len(trace.x)) and trace.name not in seen
        seen |= {trace.name} if trace.showlegend else set()
    return figure


def _references(
    figure: go.Figure, check: CheckRecord, measure: str, axes: Mapping[str, str], count: int
) -> None:
    ends, forecast = [-0.6, count - 0.4], check.forecast[measure]
    shared: dict[str, Any] = {**axes, "mode": "lines", "hoverinfo": "skip"}
    figure.add_scatter(
        x=[*ends, *ends[::-1]],
        y=[forecast.low] * 2 + [forecast.high] * 2,
        fill="toself",
        fillcolor=_BAND,
        line_width=0,
        **shared,
    )
    line = {"color": NEUTRAL, "width": 1.5}
    figure.add_scatter(x=ends, y=[forecast.value] * 2, name="Forecast", line=line, **shared)
    for limit in check.standard.limits:
        if LIMITED_MEASURES[limit.name] == measure:
            level = 1 - limit.value if limit.name == "min_specificity" else limit.value
            dashes = {"color": _WORSE, "width": 1.5, "dash": "dash"}
            figure.add_scatter(x=ends, y=[level] * 2, name="Limit", line=dashes, **shared)


def _shade_failures(
    figure: go.Figure, check: CheckRecord, axes: Mapping[str, str], *, named: bool
) -> None:
    """A period may fail on its cost, which has no panel. Neighbours share one band."""
    failed, start = set(check.failed_periods), 0
    for has_failed, run in groupby(check.groups, failed.__contains__):
        end = start + len(list(run))
        if has_failed:
            figure.add_shape(
                type="rect",
                xref=axes["xaxis"],
                yref=f"{axes['yaxis']} domain",
                x0=start - 0.5,
                x1=end - 0.5,
                y0=0,
                y1=1,
                fillcolor=_WORSE,
                opacity=0.12,
                line_width=0,
                layer="below",
                name="Failed",
                showlegend=named,
            )
            named = False
        start = end


def _marks(groups: Mapping[str, Findings], measure: str, worse: bool) -> go.Scatter:
    most = max(found.rows for found in groups.values())
    shown = [
        (place, name, found.estimates[measure], (found.rows / most) ** 0.5, found.rows)
        for place, (name, found) in enumerate(groups.items())
        if measure in found.estimates and _is_at_fault(found, measure) == worse
    ]
    places, names, estimates, sizes, rows = zip(*shown, strict=True) if shown else [()] * 5
    colour = _WORSE if worse else _FINE
    return go.Scatter(
        x=places,
        y=[each.value for each in estimates],
        name="Clearly off" if worse else "Observed",
        mode="markers",
        marker={
            "color": colour,
            "symbol": "diamond" if worse else "circle",
            "size": [5 + 5 * size for size in sizes],
            "opacity": [max(1 - 1.5 * (each.high - each.low), 0.35) for each in estimates],
        },
        error_y={
            "array": [each.high - each.value for each in estimates],
            "arrayminus": [each.value - each.low for each in estimates],
            "color": colour,
            "thickness": 1,
            "width": 0,
        },
        customdata=[
            (plain(name), count, *each.interval)
            for name, count, each in zip(names, rows, estimates, strict=True)
        ],
        hovertemplate="%{customdata[0]}: %{y:.1%} (%{customdata[2]:.1%} to %{customdata[3]:.1%})"
        "<br>%{customdata[1]:,} rows<extra></extra>",
    )


def _is_at_fault(found: Findings, measure: str) -> bool:
    broken = {LIMITED_MEASURES[finding.limit.name] for finding in found.broken}
    return measure in broken or measure in found.worse


def _cut(name: str) -> str:
    return name if len(name) <= 24 else name[:23] + "…"
