"""Where a rule by expected saving starts to flag, over score and amount."""

import numpy as np
import plotly.graph_objects as go

from rocviz.core.resampling.optimism import thinned
from rocviz.core.roc.sample import Sample
from rocviz.core.rules.saving import SavingRule
from rocviz.figures.decision import ACCENT, LEGEND_BELOW
from rocviz.figures.style import NEUTRAL, PALETTE, new_figure, plain

_DRAWN = 600
"""Rows of each class."""


def boundary_figure(rule: SavingRule, sample: Sample) -> go.Figure:
    """Some of the cases, and the boundary. Values of 0 or less cannot stand on its log axis."""
    part, names = thinned(sample, _DRAWN), rule.costs.columns
    values = part.costs[names[0]] if len(names) == 1 else rule.stakes(part.costs)
    scores = part.scores[rule.model] if rule.model else rule.blend.total(part.scores)
    shown = values > 0
    figure = new_figure(
        xaxis={
            "title": {"text": plain(names[0]) if len(names) == 1 else "Gain over loss"},
            "type": "log",
            "dtick": 1,
            "tickformat": ",~g",
        },
        yaxis={
            "title": {
                "text": plain(f"Score of {rule.model}" if rule.model else "Total of the blend")
            }
        },
        legend=LEGEND_BELOW,
        height=520,
    )
    for name, members, colour in (
        ("negative", ~part.labels, NEUTRAL),
        ("positive", part.labels, PALETTE[0]),
    ):
        rows = members & shown
        marker = {"color": colour, "size": 5, "opacity": 0.55}
        figure.add_scatter(
            x=values[rows],
            y=scores[rows],
            mode="markers",
            name=name,
            marker=marker,
            hoverinfo="x+y",
        )
    if shown.any():
        along = np.geomspace(values[shown].min(), values[shown].max(), 300)
        figure.add_scatter(
            x=along,
            y=rule.score_at(along),
            mode="lines",
            name=f"flag {'above' if rule.rises else 'below'} this line",
            line={"color": ACCENT, "width": 3},
            hovertemplate="At %{x:,.4~g}, the threshold is %{y:.3~g}<extra></extra>",
        )
    return figure
