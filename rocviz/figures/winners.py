"""A map of prior against cost ratio, coloured by the model that wins there.

Its axes are the logarithms of the prior's odds and of the ratio. Their sum is minus the logarithm
of the slope, so each corner of the hull wins on a straight diagonal band.
"""

import math
from collections.abc import Sequence
from itertools import groupby

import numpy as np
import plotly.graph_objects as go

from rocviz.core.conditions import Conditions
from rocviz.core.methods.band import Band
from rocviz.core.numbers import percent, significant
from rocviz.core.phrases import rule_label
from rocviz.core.ranges import Ranges, Span
from rocviz.core.roc.hull import Hull
from rocviz.core.roc.optimal import slope_bounds
from rocviz.figures.decision import ACCENT, LEGEND_BELOW
from rocviz.figures.style import NEUTRAL, model_colours, new_figure, plain

_NAMED_OPACITY = {"flag-nobody": 0.15, "flag-everybody": 0.5}
_HATCH = {"shape": "/", "fgcolor": ACCENT, "fgopacity": 0.5, "size": 9, "solidity": 0.15}


def winners_figure(
    hull: Hull, models: Sequence[str], stated: Conditions, ranges: Ranges, near_best: Band | None
) -> go.Figure:
    """The winners' bands, the user's position and ranges, and where the pick is near-best."""
    priors, ratios = ranges.spans(stated)
    x_ends, y_ends = [_log_odds(prior) for prior in priors], np.log10(ratios).tolist()
    here = _log_odds(stated.prior), math.log10(stated.cost_ratio)
    x_span, y_span = _covering((-3, 2), *x_ends, here[0]), _covering((-2, 3), *y_ends, here[1])

    def band(slopes: Span) -> list[tuple[float | None, float | None]]:
        """A closed outline, with a gap after it."""
        with np.errstate(divide="ignore"):
            sums = (-np.log10(slopes)).clip(x_span[0] + y_span[0] - 1, x_span[1] + y_span[1] + 1)
        left, right = x_span[0] - 1, x_span[1] + 1
        turns = ((left, 0), (right, 0), (right, 1), (left, 1), (left, 0))
        return [*((x, float(sums[side] - x)) for x, side in turns), (None, None)]

    colours = model_colours(models)
    traces = []
    for (kind, name), stretches in _winning_slopes(hull).items():
        fill = _see_through(
            NEUTRAL if kind in _NAMED_OPACITY else colours[name], _NAMED_OPACITY.get(kind, 0.6)
        )
        traces.append(
            _outline([point for slopes in stretches for point in band(slopes)], plain(name))
            | {"fill": "toself", "fillcolor": fill, "line": {"width": 0}}
            | {"hoveron": "fills", "hoverinfo": "text", "text": plain(name)}
        )
    if near_best is not None:
        odds_against = (1 - stated.prior) / stated.prior
        low, high = near_best.cost_ratio
        slopes = odds_against / high, odds_against / low if low else math.inf
        traces.append(
            _outline(band(slopes), "this rule is near-best")
            | {"line": {"color": ACCENT, "width": 1.5, "dash": "dot"}, "fill": "toself"}
            | {"fillcolor": "rgba(0, 0, 0, 0)", "fillpattern": _HATCH}
        )
    if ranges:
        box = [(x_ends[i], y_ends[j]) for i, j in ((0, 0), (1, 0), (1, 1), (0, 1), (0, 0))]
        traces.append(_outline(box, "your ranges") | {"line": {"color": ACCENT, "width": 3}})
    where = f"prior {percent(stated.prior, 3)}, cost ratio {significant(stated.cost_ratio)}"
    traces.append(
        _outline([here], "you are here")
        | {"mode": "markers", "hoverinfo": "text", "text": plain(where)}
        | {"marker": {"size": 13, "color": ACCENT, "line": {"color": "white", "width": 2}}}
    )

    x_ticks, y_ticks = _ticks(x_span), _ticks(y_span)
    priors_at = [0.5 if k == 0 else 10.0**k if k < 0 else 1 - 10.0**-k for k in x_ticks]
    axis = {"fixedrange": True, "layer": "above traces"}
    return new_figure(
        xaxis=axis
        | {"title": {"text": "Prior (share of positives)"}, "range": x_span}
        | {"tickvals": [_log_odds(prior) for prior in priors_at if 0 < prior < 1]}
        | {"ticktext": [percent(prior) for prior in priors_at if 0 < prior < 1]},
        yaxis=axis
        | {"title": {"text": "Cost ratio (a miss, in false alarms)"}, "range": y_span}
        | {"tickvals": y_ticks, "ticktext": [significant(10.0**k) for k in y_ticks]},
        legend=LEGEND_BELOW,
        height=520,
    ).add_traces(traces)


def _winning_slopes(hull: Hull) -> dict[tuple[str, str], list[Span]]:
    """By kind of rule and name, the stretches of slope that each model or named rule wins."""
    bounds = slope_bounds(hull).tolist()
    rules = [hull.rule(int(leader)) for leader in hull.leaders]
    names = [(rule.kind, rule.model or rule_label(rule)) for rule in rules]
    stretches: dict[tuple[str, str], list[Span]] = {}
    for name, run in groupby(range(len(rules)), names.__getitem__):
        corners = list(run)
        if (flattest := bounds[corners[-1] + 1]) < (steepest := bounds[corners[0]]):
            stretches.setdefault(name, []).append((flattest, steepest))
    return stretches


def _outline(points: Sequence[tuple[float | None, float | None]], name: str) -> dict[str, object]:
    x, y = zip(*points, strict=True)
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "name": name, "hoverinfo": "skip"}


def _log_odds(prior: float) -> float:
    return math.log10(prior / (1 - prior))


def _covering(usual: Span, *values: float) -> Span:
    return min(usual[0] - 0.1, min(values) - 0.5), max(usual[1] + 0.1, max(values) + 0.5)


def _ticks(span: Span) -> list[int]:
    step = math.ceil((span[1] - span[0]) / 8)
    return [k for k in range(math.ceil(span[0]), math.floor(span[1]) + 1) if k % step == 0]


def _see_through(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red}, {green}, {blue}, {opacity})"
