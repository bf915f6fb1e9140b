"""A grid of small panels. Plotly's `make_subplots` takes most of a second over 24 of them."""

import math
from typing import Any

import plotly.graph_objects as go

from rocviz.figures.style import GRID, NEUTRAL, new_figure, plain, selector_colour, selector_title
from rocviz.study.selection.picks import RATIO_AS_PRIOR

_RATIO_AS_PRIOR_COLOUR = "#d5453b"
_TOOLBAR_HEIGHT = 42
"""The title starts below Plotly's buttons, which a touch screen always shows."""


def title_of(selector: str) -> str:
    return "ROCCH, ratio as prior" if selector == RATIO_AS_PRIOR else selector_title(selector)


def colour_of(selector: str) -> str:
    return _RATIO_AS_PRIOR_COLOUR if selector == RATIO_AS_PRIOR else selector_colour(selector)


def heading(title: str, subtitle: str) -> dict[str, Any]:
    """A title inside the figure, so that a saved image says what it shows."""
    return {
        "text": f'<b>{title}</b><br><span style="font-size: 12px">{subtitle}</span>',
        "font": {"size": 15},
        "x": 0,
        "xanchor": "left",
        "y": 1,
        "yanchor": "top",
        "pad": {"t": _TOOLBAR_HEIGHT, "l": 4},
    }


class Panels:
    """`count` panels, row by row, each `height` pixels with `gap` pixels under it."""

    def __init__(self, count: int, columns: int, *, height: int, gap: int) -> None:
        self.count, self.columns = count, min(columns, count)
        self._dragging = "zoom" if columns > 1 else False  # on a phone, a drag must scroll
        self.rows = math.ceil(count / self.columns)
        self._height, self._gap = height, gap
        self._pixels = self.rows * (height + gap) - gap
        self._layout: dict[str, Any] = {}
        self._traces: list[dict[str, Any]] = []
        self._annotations: list[dict[str, Any]] = []

    def axes(self, panel: int, title: str, x: dict[str, Any], y: dict[str, Any]) -> None:
        row, column = divmod(panel, self.columns)
        top = 1 - row * (self._height + self._gap) / self._pixels
        spacing = 0.045
        width = (1 + spacing) / self.columns
        across = [column * width, min(1, (column + 1) * width - spacing)]
        up = [max(0, top - self._height / self._pixels), top]
        frame = {"showline": True, "linecolor": GRID, "tickfont": {"size": 11}}
        frame["title_font_size"] = 12
        x_name, y_name = self._names(panel)
        self._layout[f"xaxis{x_name[1:]}"] = frame | x | {"domain": across, "anchor": y_name}
        self._layout[f"yaxis{y_name[1:]}"] = frame | y | {"domain": up, "anchor": x_name}
        if title:
            self.note(panel, f"<b>{plain(title)}</b>", x=0, y=1, xanchor="left", yanchor="bottom")

    def add(self, panel: int, **trace: Any) -> None:
        x_name, y_name = self._names(panel)
        self._traces.append(trace | {"xaxis": x_name, "yaxis": y_name})

    def note(self, panel: int, text: str, *, faint: bool = False, **place: Any) -> None:
        """Text at a place in the panel, from 0 to 1 each way."""
        x_name, y_name = self._names(panel)
        font = {"size": 11, "color": NEUTRAL} if faint else {"size": 12}
        reference = {"xref": f"{x_name} domain", "yref": f"{y_name} domain"}
        self._annotations.append(
            {"text": text, "showarrow": False, "font": font, **reference, **place}
        )

    def is_lowest(self, panel: int) -> bool:
        return panel + self.columns >= self.count

    def is_leftmost(self, panel: int) -> bool:
        return panel % self.columns == 0

    def figure(self, *, top: int, **layout: Any) -> go.Figure:
        """`top` pixels above the panels hold the title and the legend."""
        bottom = 50
        figure = new_figure(
            height=self._pixels + top + bottom,
            margin={"t": top, "b": bottom, "l": 55, "r": 10},
            annotations=self._annotations,
            dragmode=self._dragging,
            legend={"orientation": "h", "x": 0, "y": 1 + 26 / self._pixels, "yanchor": "bottom"},
            **self._layout,
            **layout,
        )
        return figure.add_traces(self._traces)

    @staticmethod
    def _names(panel: int) -> tuple[str, str]:
        suffix = panel + 1 if panel else ""
        return f"x{suffix}", f"y{suffix}"
