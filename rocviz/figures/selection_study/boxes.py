"""Box plots over the repeats, a panel for each data set."""

from collections.abc import Mapping, Sequence

import pandas as pd
import plotly.graph_objects as go

from rocviz.figures.selection_study.panels import Panels, colours_of, title_of
from rocviz.figures.style import plain
from rocviz.study.selection.paper import FACTORS, PaperFigure

Marks = Mapping[tuple[str, float], str]
"""For a data set and a level of the factor: "cannot exist" or "few rows"."""


def box_figure(
    paper: PaperFigure,
    rows: pd.DataFrame,
    *,
    datasets: Mapping[str, str],
    selectors: Sequence[str],
    levels: Sequence[float],
    marks: Marks,
    title: tuple[str, str],
    width: int,
) -> go.Figure:
    """`datasets` maps names to titles. A panel keeps its place while it has no rows."""
    alone = len(datasets) == 1
    panels = Panels(len(datasets), width // 280, width=width, height=380 if alone else 165, gap=56)
    colours = colours_of(selectors)
    groups = rows.groupby(["dataset", "selector"]).indices
    places = pd.Index(levels).get_indexer(pd.Index(rows[paper.varies]))
    values = rows[paper.shows].to_numpy()
    in_legend = set()
    for panel, (dataset, name) in enumerate(datasets.items()):
        marked = [marks.get((dataset, level)) for level in levels]
        x_axis = {
            "tickvals": list(range(len(levels))),
            "ticktext": [
                f"{level:g}{' †' * (mark == 'few rows')}"
                for level, mark in zip(levels, marked, strict=True)
            ],
            "range": [-0.5, len(levels) - 0.5],
            "showgrid": False,
            "title": {"text": FACTORS[paper.varies] * panels.is_lowest(panel)},
        }
        y_axis = {
            "rangemode": "nonnegative",
            "title": {"text": paper.quantity * panels.is_leftmost(panel)},
        }
        panels.axes(panel, name, x_axis, y_axis)
        drawn = [selector for selector in selectors if (dataset, selector) in groups]
        for selector in drawn:
            own = groups[dataset, selector]
            panels.add(
                panel,
                type="box",
                x=places[own],
                y=values[own],
                name=plain(title_of(selector)),
                legendgroup=selector,
                offsetgroup=selector,
                showlegend=selector not in in_legend,
                marker={"color": colours[selector], "size": 3},
                line={"width": 1.2},
                hoverinfo="y+name",
                hoverlabel={"namelength": -1},
                yhoverformat=".3~g",
            )
            in_legend.add(selector)
        for place, mark in enumerate(marked):
            if mark == "cannot exist":
                panels.note(
                    panel,
                    "cannot<br>exist",
                    faint=True,
                    x=(place + 0.5) / len(levels),
                    y=0.5,
                    xanchor="center",
                )
        if not drawn:
            panels.add(panel, type="scatter", x=[], y=[], showlegend=False)
            if not any(marked):
                panels.note(panel, "no results", faint=True, x=0.5, y=0.5)
    legend = [title_of(selector) for selector in in_legend]
    return panels.figure(title, legend, boxmode="group", boxgap=0.18, boxgroupgap=0.15)
