"""Where a rule by expected saving starts to flag, over score and amount."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from rocviz.core.arrays import Floats
from rocviz.core.numbers import significant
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
    figure = _axes(rule)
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
        _add_boundary(figure, rule, values[shown].min(), values[shown].max())
    return figure


def boundary_alone(rule: SavingRule, typical: Sequence[float]) -> go.Figure:
    """With no cases, for a file that is handed on. It spans decades around `typical` values."""
    logs = np.log10([value for value in typical if value > 0] or [1, 100])
    decades = np.arange(np.floor(logs.min() - 0.5), np.ceil(logs.max() + 0.5) + 1)
    figure = _axes(rule)
    scores = _add_boundary(figure, rule, 10 ** decades[0], 10 ** decades[-1])
    scores = scores[np.isfinite(scores)]
    shares = ((scores >= 0) & (scores <= 1)).all()
    low, high = (0, 1) if shares else (np.floor(scores.min()), np.floor(scores.max()) + 1)
    for axis, ends, ticks in (
        ("xaxis", decades[[0, -1]], 10**decades),
        ("yaxis", (low, high), np.linspace(low, high, 6)),
    ):
        labels = {"tickvals": ticks.tolist(), "ticktext": list(map(significant, ticks))}
        figure.update_layout({axis: labels | {"range": list(ends)}})
    return figure


def _axes(rule: SavingRule) -> go.Figure:
    names = rule.costs.columns
    return new_figure(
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


def _add_boundary(figure: go.Figure, rule: SavingRule, low: float, high: float) -> Floats:
    along = np.geomspace(low, high, 300)
    figure.add_scatter(
        x=along,
        y=(scores := rule.score_at(along)),
        mode="lines",
        name=f"flag {'above' if rule.rises else 'below'} this line",
        line={"color": ACCENT, "width": 3},
        hovertemplate="At %{x:,.4~g}, the threshold is %{y:.3~g}<extra></extra>",
    )
    return scores
