"""A grid of small panels. Plotly's `make_subplots` takes most of a second over 24 of them."""

import math
from collections.abc import Iterable, Sequence
from itertools import cycle
from textwrap import wrap
from typing import Any

import plotly.graph_objects as go

from rocviz.core.methods.oracle import ORACLE
from rocviz.core.methods.selectors import SELECTORS
from rocviz.figures.style import GRID, NEUTRAL, new_figure, plain, selector_colour, selector_title
from rocviz.study.selection.picks import RATIO_AS_PRIOR

_RATIO_AS_PRIOR_COLOUR = "#d5453b"
_OWN_COLOURS = ("#8c6bd6", "#a6611a", "#e0218a", "#17a2b8", "#5b7f2b")
_LEFT, _RIGHT, _BOTTOM = 55, 10, 50
_LINE = 21
"""The height of a line of the title or the legend. All sizes are in pixels."""


def title_of(selector: str) -> str:
    """For a user's own selector, this is their text."""
    return "ROCCH, ratio as prior" if selector == RATIO_AS_PRIOR else selector_title(selector)


def colours_of(selectors: Iterable[str]) -> dict[str, str]:
    """Built-in selectors keep their colours, and a user's own take others, by their names."""
    known = {name: selector_colour(name) for name in (*SELECTORS, ORACLE)}
    known[RATIO_AS_PRIOR] = _RATIO_AS_PRIOR_COLOUR
    return known | dict(zip(sorted(set(selectors) - set(known)), cycle(_OWN_COLOURS)))


class Panels:
    """`count` panels, row by row, each `height` tall with `gap` under it, to fit `width`."""

    def __init__(self, count: int, columns: int, *, width: int, height: int, gap: int) -> None:
        self.count, self.columns, self._width = count, min(columns, count), width
        self.rows = math.ceil(count / self.columns)
        self._height, self._gap = height, gap
        self._pixels = self.rows * (height + gap) - gap
        self._layout: dict[str, Any] = {}
        self._traces: list[dict[str, Any]] = []
        self._annotations: list[dict[str, Any]] = []

    def axes(self, panel: int, title: str, x: dict[str, Any], y: dict[str, Any]) -> None:
        row, column = divmod(panel, self.columns)
        top = 1 - row * (self._height + self._gap) / self._pixels
        spacing = 36 / (self._width - _LEFT - _RIGHT)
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

    def figure(
        self,
        title: tuple[str, str] | None = None,
        legend: Sequence[str] = (),
        *,
        headroom: int = 26,
        **layout: Any,
    ) -> go.Figure:
        """The title and subtitle go inside, so that a saved figure says what it shows.

        `legend` holds the names that the legend will show, and `headroom` is for panels' titles.
        """
        top, heading = headroom + 4, []
        if legend:
            entry = 40 + 6.5 * max(map(len, legend))
            top += _LINE * math.ceil(len(legend) / max(1, (self._width - _LEFT) // entry))
        if title:
            lines = wrap(title[0], self._width // 9)
            heading = [
                _above(title[1], top + 6, size=12),
                _above("<br>".join(f"<b>{line}</b>" for line in lines), top + 4 + _LINE, size=15),
            ]
            top += _LINE * (len(lines) + 1) + 10
        figure = new_figure(
            height=self._pixels + top + _BOTTOM,
            margin={"t": top, "b": _BOTTOM, "l": _LEFT, "r": _RIGHT},
            annotations=self._annotations + heading,
            showlegend=bool(legend),
            legend={
                "orientation": "h",
                "x": 0,
                "y": 1 + headroom / self._pixels,
                "yanchor": "bottom",
                "tracegroupgap": 0,
                "font": {"size": 12},
            },
            **self._layout,
            **layout,
        )
        return figure.add_traces(self._traces)

    @staticmethod
    def _names(panel: int) -> tuple[str, str]:
        suffix = panel + 1 if panel else ""
        return f"x{suffix}", f"y{suffix}"


def _above(text: str, rise: int, *, size: int) -> dict[str, Any]:
    """A note, since librsvg prints the lines of Plotly's own title on top of each other."""
    return {
        "text": text,
        "font": {"size": size},
        "showarrow": False,
        "align": "left",
        **{"xref": "paper", "x": 0, "xanchor": "left", "xshift": -_LEFT},
        **{"yref": "paper", "y": 1, "yanchor": "bottom", "yshift": rise},
    }
