"""ROCCH's cost above the oracle's against a measure of each data set, with a fitted line."""

from collections.abc import Callable, Container
from itertools import product

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from rocviz.core.numbers import significant
from rocviz.figures.selection_study.panels import Panels
from rocviz.figures.style import NEUTRAL, plain, selector_colour
from rocviz.study.selection.picks import ROCCH


def trend_figure(
    points: pd.DataFrame,
    lines: pd.DataFrame,
    *,
    title_of_dataset: Callable[[str], str],
    few_rows: Container[tuple[str, float]],
    title: tuple[str, str],
    width: int,
) -> go.Figure:
    """A row of panels for each measure, and a column for each prior ratio, if they fit.

    The data sets and ratios in `few_rows` get hollow points.
    """
    measures, ratios = points["measure"].unique(), sorted(points["prior_ratio"].unique())
    columns = min(len(ratios), width // 160)
    panels = Panels(len(measures) * len(ratios), columns, width=width, height=105, gap=92)
    fitted = lines.set_index(["measure", "prior_ratio"]).to_dict("index")
    highest = 1.12 * points["excess_cost"].max() or 1
    for panel, (measure, ratio) in enumerate(product(measures, ratios)):
        rows = points[(points["measure"] == measure) & (points["prior_ratio"] == ratio)]
        x = rows["value"].to_numpy()
        symbols = [
            "circle-open" if (name, ratio) in few_rows else "circle" for name in rows["dataset"]
        ]
        panels.axes(
            panel,
            "",
            {"title": {"text": measure}, "nticks": 4, "tickangle": 0},
            {
                "range": [-0.06 * highest, highest],
                "showticklabels": panels.is_leftmost(panel),
                "title": {"text": "Above the oracle" * panels.is_leftmost(panel)},
            },
        )
        fit = "no line"
        if line := fitted.get((measure, ratio)):
            ends = np.array([x.min(), x.max()])
            panels.add(
                panel,
                type="scatter",
                x=ends,
                y=line["intercept"] + line["slope"] * ends,
                mode="lines",
                line={"color": NEUTRAL, "width": 1.5},
                hoverinfo="skip",
            )
            fit = f"r² {line['r_squared']:.2f}, p {significant(line['p_value'], 2)}"
        label = f"<b>Prior ratio {ratio:g}</b><br>{fit}"
        panels.note(panel, label, x=0, y=1, xanchor="left", yanchor="bottom", align="left")
        panels.add(
            panel,
            type="scatter",
            x=x,
            y=rows["excess_cost"].to_numpy(),
            mode="markers",
            marker={"color": selector_colour(ROCCH), "size": 7, "opacity": 0.8, "symbol": symbols},
            text=[plain(title_of_dataset(name)) for name in rows["dataset"]],
            hovertemplate=f"%{{text}}<br>{measure}: %{{x:.4~g}}<br>"
            "Above the oracle: %{y:.3~g}<extra></extra>",
        )
    return panels.figure(title, headroom=40)
