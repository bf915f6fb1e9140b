"""A figure of lines, areas and markers as plain SVG, for pages that cannot carry plotly.js."""

import html
from collections.abc import Callable
from typing import Any

import numpy as np
import plotly.graph_objects as go

from rocviz.core.arrays import Floats
from rocviz.core.numbers import percent
from rocviz.figures.style import GRID

_LEFT, _TOP, _SIDE = 66, 12, 380
_WIDTH, _HEIGHT = 466, 446
_KEY_WIDTH, _KEY_HEIGHT = 260, 23
_MOST_KEYS, _LONGEST_KEY = 16, 30
_DASHES = {"dash": "7 5", "dot": "2 3"}
Scale = Callable[[Any], Floats]


def still_svg(figure: go.Figure, label: str) -> str:
    """The figure's scatter traces on its axes, and its legend: beside them, or else below."""
    x_axis, y_axis = figure.layout.xaxis, figure.layout.yaxis
    x, y = _scale(x_axis, 0, _SIDE), _scale(y_axis, _SIDE, 0)
    traces = [trace for trace in figure.data if trace.mode != "none"]
    beneath_first = sorted(traces, key=lambda trace: trace.zorder or 0)
    named = [trace for trace in traces if trace.name and trace.showlegend is not False]
    area = _tag(
        "svg",
        *(_shape(trace, x(trace.x), y(trace.y)) for trace in beneath_first),
        width=_SIDE,
        height=_SIDE,
    )
    keys = [_key(trace, row) for row, trace in enumerate(named[-_MOST_KEYS:])]
    body = _tag("g", area, _axes(x_axis, y_axis, x, y), transform=f"translate({_LEFT},{_TOP})")
    looks = {"font_size": 13, "fill": "currentColor", "style": "max-width:100%;vertical-align:top"}
    box = f"0 0 {_WIDTH} {_HEIGHT}"
    plot = _tag("svg", body, viewBox=box, width=500, role="img", aria_label=label, **looks)
    return plot + _tag(
        "svg", *keys, width=_KEY_WIDTH, height=_KEY_HEIGHT * (len(keys) + 1), **looks
    )


def _tag(name: str, *children: str, **attributes: object) -> str:
    written = "".join(
        f' {key.replace("_", "-")}="{html.escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{''.join(children)}</{name}>"


def _text(words: str, **attributes: object) -> str:
    return _tag("text", html.escape(words), **attributes)


def _scale(axis: Any, start: float, end: float) -> Scale:
    low, high = axis.range

    def place(values: Any) -> Floats:
        numbers = np.array(values, dtype=float)
        shares = ((np.log10(numbers) if axis.type == "log" else numbers) - low) / (high - low)
        pixels: Floats = (start + shares * (end - start)).round(1)
        return pixels

    return place


def _axes(x_axis: Any, y_axis: Any, x: Scale, y: Scale) -> str:
    def ticks(axis: Any, place: Scale) -> list[tuple[float, str]]:
        values = axis.tickvals or np.linspace(0, 1, 6)
        return list(zip(place(values).tolist(), axis.ticktext or map(percent, values), strict=True))

    across, up = ticks(x_axis, x), ticks(y_axis, y)
    grid = [f"M{at},0v{_SIDE}" for at, _ in across] + [f"M0,{at}h{_SIDE}" for at, _ in up]
    return _tag(
        "g",
        _tag("path", d="".join(grid), stroke=GRID),
        *(_text(words, x=at, y=_SIDE + 18) for at, words in across),
        *(_text(words, x=-6, y=at + 4, text_anchor="end") for at, words in up),
        _text(html.unescape(x_axis.title.text), x=_SIDE / 2, y=_SIDE + 42),
        _text(
            html.unescape(y_axis.title.text), transform=f"translate(-52,{_SIDE / 2}) rotate(-90)"
        ),
        text_anchor="middle",
    )


def _shape(trace: Any, xs: Floats, ys: Floats) -> str:
    points = list(zip(xs.tolist(), ys.tolist(), strict=True))
    if trace.mode == "markers":
        return _markers(trace.marker, points)
    steps, pen = [], "M"
    for point, before in zip(points, [None, *points], strict=False):
        if not np.isfinite(point).all():
            pen = "M"
        elif point != before:
            steps.append(f"{pen}{point[0]:g},{point[1]:g}")
            pen = " "
    return _tag(
        "path",
        d="".join(steps),
        fill=trace.fillcolor or "none",
        stroke=trace.line.color,
        stroke_width=trace.line.width,
        stroke_dasharray=_DASHES.get(trace.line.dash),
        stroke_linejoin="round",
        opacity=trace.opacity,
    )


def _markers(marker: Any, points: list[tuple[float, float]]) -> str:
    colours = [marker.color] * len(points) if isinstance(marker.color, str) else marker.color
    hollow, radius = "open" in str(marker.symbol), marker.size / 2
    shapes = []
    for (x, y), colour in {
        (round(x), round(y)): c for (x, y), c in zip(points, colours, strict=False)
    }.items():
        looks = {
            "fill": "none" if hollow else colour,
            "stroke": colour if hollow else marker.line.color,
            "stroke_width": marker.line.width,
        }
        if "diamond" in str(marker.symbol):
            outline = f"M{x - radius},{y}L{x},{y - radius} {x + radius},{y} {x},{y + radius}Z"
            shapes.append(_tag("path", d=outline, **looks))
        else:
            shapes.append(_tag("circle", cx=x, cy=y, r=radius, **looks))
    return "".join(shapes)


def _key(trace: Any, row: int) -> str:
    """A sample of the trace, and its name, which `style.plain` has escaped for Plotly."""
    outline = ([0], [0]) if trace.mode == "markers" else ([-10, 10], [0, 0])
    if trace.fill:
        outline = [-10, 10, 10, -10, -10], [-6, -6, 6, 6, -6]
    name = html.unescape(trace.name)
    words = name if len(name) <= _LONGEST_KEY else name[: _LONGEST_KEY - 1] + "…"
    sample = _shape(trace, *np.array(outline, dtype=float))
    place = f"translate(16,{_KEY_HEIGHT * (row + 1)})"
    return _tag("g", sample, _text(words, x=18, y=4), transform=place)
