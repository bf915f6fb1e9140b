"""The sampling study's figures, each for one data set."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from rocviz.core.numbers import percent
from rocviz.figures.style import NEUTRAL, PALETTE, new_figure
from rocviz.learning.losses import MEASURES, sign_of
from rocviz.learning.resampling.grid import NEGATIVES
from rocviz.study.sampling.design import BASELINE, CORRECTED, LEAVES, LINES, METHODS, WRAPPERS, Line

COLOURS = {
    BASELINE: NEUTRAL,
    "nce": PALETTE[0],
    "brier": PALETTE[3],
    "auroc": PALETTE[1],
    CORRECTED: PALETTE[2],
}
SYMBOLS = {
    BASELINE: "circle",
    "nce": "square",
    "brier": "diamond",
    "auroc": "triangle-up",
    CORRECTED: "star",
}
DASHES = {"laplace": "solid", "frequency": "dot"}
LEVEL_TITLES = {"negatives": "Negatives kept", "smote": "SMOTE positives added"}
_LEGEND = {"orientation": "h", "x": 0, "y": 0, "yref": "container", "yanchor": "bottom"}


def prior_figure(
    curves: pd.DataFrame,
    measure: str,
    *,
    natural: float,
    crossover: float | None,
    named: float | None = None,
) -> go.Figure:
    """A measure against P(+), from `mean_curves`, with the natural prior and cross-over marked."""
    figure = new_figure(height=480, legend=_LEGEND).update_layout(margin_t=66)
    for line in LINES:
        rows = _rows_of(curves, line)
        if rows.empty:
            continue
        figure.add_scatter(
            x=rows["prior"],
            y=rows["mean"],
            customdata=rows["sd"].fillna(0),
            mode="lines+markers",
            name=line.title,
            legendgroup=line.method,
            showlegend=False,
            line={"color": COLOURS[line.method], "dash": DASHES[line.leaves], "width": 2},
            marker={"symbol": _symbol(line), "size": 6},
            hovertemplate=f"{line.title}<br>P(+) %{{x:.0%}}: %{{y:.4f}}<br>SD over folds "
            f"%{{customdata:.4f}}<extra></extra>",
        )
    for method in curves["method"].unique():  # one key for both kinds of leaf
        figure.add_scatter(
            x=[None],
            y=[None],
            name=METHODS[method],
            legendgroup=method,
            mode="lines+markers",
            line_color=COLOURS[method],
            marker_symbol=SYMBOLS[method],
        )
    for leaves in curves["leaves"].unique():
        figure.add_scatter(
            x=[None],
            y=[None],
            name=f"{leaves.capitalize()} leaves",
            mode="lines",
            line={"color": NEUTRAL, "dash": DASHES[leaves]},
        )
    marks = [
        ("natural", natural, "dash"),
        ("cross-over", crossover, "dot"),
        ("yours", named, "solid"),
    ]
    for place, (label, prior, dash) in enumerate(mark for mark in marks if mark[1] is not None):
        assert prior is not None
        top = 1.18 - 0.06 * place  # labels stand above the curves, each at its own height
        stroke = {"color": NEUTRAL, "dash": dash, "width": 1}
        figure.add_shape(
            type="line", x0=prior, x1=prior, y0=0, y1=top, yref="paper", layer="below", line=stroke
        )
        figure.add_annotation(
            x=prior,
            y=top,
            yref="paper",
            yanchor="top",
            showarrow=False,
            xanchor="left" if prior < 0.7 else "right",
            text=f"{label} {percent(prior)}",
        )
    better = "lower" if sign_of(measure) > 0 else "higher"
    figure.update_xaxes(
        title="P(+), the share of positives in the test set",
        range=[0, 1.02],
        dtick=0.2,
        tickformat=".0%",
    )
    return figure.update_yaxes(
        title=f"{MEASURES[measure]} ({better} is better)",
        rangemode="normal" if measure == "auroc" else "tozero",
    )


def path_figure(paths: pd.DataFrame, leaves: str) -> go.Figure:
    """The levels that each guide tried in one fold, in order, and the one that it chose."""
    figure = new_figure(height=430, legend=_LEGEND)
    top = max(int(paths["smote"].max()), 200)
    for place, guide in enumerate(MEASURES):
        rows = _rows_of(paths, Line(guide, leaves))
        # The guides share most steps, so each is drawn a little to one side of the grid.
        x, y = rows["negatives"] + 1.6 * (1 - place), rows["smote"] + top / 45 * (place - 1)
        chosen, adding = rows["chosen"].to_numpy(), (rows["smote"] > 0).to_numpy()
        turn = ~adding & (rows["negatives"] == rows["negatives"].iloc[-1]).to_numpy()
        for phase in (~adding, turn | adding):
            figure.add_scatter(
                x=x[phase],
                y=y[phase],
                mode="lines",
                line={"color": COLOURS[guide], "width": 1.5},
                legendgroup=guide,
                showlegend=False,
                hoverinfo="skip",
            )
        figure.add_scatter(
            x=x,
            y=y,
            mode="markers",
            name=METHODS[guide],
            legendgroup=guide,
            marker={
                "color": COLOURS[guide],
                "symbol": SYMBOLS[guide],
                "size": np.where(chosen, 17, 7),
                "opacity": 1,
                "line_width": 0,
            },
            customdata=rows[["step", "negatives", "smote", "score"]],
            hovertemplate="Step %{customdata[0]}: %{customdata[1]}% of negatives, "
            "%{customdata[2]}% SMOTE"
            f"<br>Cross-validated {MEASURES[guide]} %{{customdata[3]:.4f}}<extra></extra>",
        )
    figure.update_xaxes(
        title=LEVEL_TITLES["negatives"], range=[105, 5], tickvals=list(NEGATIVES), ticksuffix="%"
    )
    return figure.update_yaxes(
        title=LEVEL_TITLES["smote"], dtick=50 if top <= 500 else 100, ticksuffix="%"
    )


def levels_figure(levels: pd.DataFrame, level: str) -> go.Figure:
    """Each wrapper's chosen `level`, "negatives" or "smote": a point for each fold, and a box."""
    figure = new_figure(height=330, showlegend=False)
    for line in WRAPPERS:
        figure.add_box(
            x=_rows_of(levels, line)[level],
            name=f"{METHODS[line.method].removesuffix(' wrapper')}, {LEAVES[line.leaves]}",
            boxpoints="all",
            jitter=0.9,
            pointpos=0,
            hoveron="points",
            hovertemplate="%{x}<extra></extra>",
            line={"color": COLOURS[line.method], "width": 1},
            fillcolor="rgba(128,134,145,0.08)",
            marker={"symbol": _symbol(line), "size": 6},
        )
    most = max(int(levels["smote"].max()), 100)
    span = [105, 5] if level == "negatives" else [-0.05 * most, 1.05 * most]
    figure.update_xaxes(title=LEVEL_TITLES[level], range=span, ticksuffix="%", showgrid=True)
    return figure.update_yaxes(autorange="reversed")


def _rows_of(table: pd.DataFrame, line: Line) -> pd.DataFrame:
    return table[(table["method"] == line.method) & (table["leaves"] == line.leaves)]


def _symbol(line: Line) -> str:
    return SYMBOLS[line.method] + ("-open" if line.leaves == "frequency" else "")
