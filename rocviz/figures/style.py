"""One colour for each model and one symbol for each selector, on every page."""

import html
from collections.abc import Iterable
from itertools import cycle

import plotly.graph_objects as go

from rocviz.core.methods.oracle import ORACLE, ORACLE_TITLE
from rocviz.core.methods.selectors import SELECTORS
from rocviz.core.roc.spaces import RocSpace
from rocviz.learning.models import MODELS

PALETTE = ("#0a7cc1", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#9a8f1f", "#8c6bd6")
"""Okabe and Ito's colour-blind-safe set, with its yellow and black replaced to suit both themes."""

NEUTRAL = "#7d8590"
"""Readable on light and dark backgrounds: the hull, the named rules, the oracle."""
GRID = "rgba(128, 134, 145, 0.2)"

_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "cross", "x", "hexagon")
_OTHER_SYMBOL = "pentagon"


def model_colours(models: Iterable[str]) -> dict[str, str]:
    """Built-in models keep their own colour; others take the free colours in order."""
    models = list(models)
    own = dict(zip((model.title for model in MODELS.values()), cycle(PALETTE)))
    taken = {own[model] for model in models if model in own}
    free = cycle([colour for colour in PALETTE if colour not in taken] or PALETTE)
    return {model: own.get(model) or next(free) for model in models}


def prominent_models(space: RocSpace) -> list[str]:
    """The models drawn in colour: all, or only those on the hull once the colours run out."""
    if len(space.models) <= len(PALETTE):
        return list(space.models)
    on_hull = space.hull.models
    return [model for model in space.models if model in on_hull]


def space_colours(space: RocSpace) -> dict[str, str]:
    """`model_colours`, dealt to the prominent models first."""
    return model_colours(dict.fromkeys([*prominent_models(space), *space.models]))


def selector_symbol(name: str) -> str:
    """A Plotly marker symbol. The live plot draws the same shapes."""
    symbols = dict(zip(SELECTORS, cycle(_SYMBOLS))) | {ORACLE: "star"}
    return symbols.get(name, _OTHER_SYMBOL)


def selector_colour(name: str) -> str:
    """For figures that compare selectors and show no models."""
    return dict(zip(SELECTORS, cycle(PALETTE))).get(name, NEUTRAL)


def selector_title(name: str) -> str:
    titles = {key: selector.title for key, selector in SELECTORS.items()} | {ORACLE: ORACLE_TITLE}
    return titles.get(name, name)


def plain(text: str) -> str:
    """Users' text made literal for Plotly, which reads tags, entities and `%{...}`."""
    return html.escape(text, quote=False).replace("%", "&#37;")


def new_figure(**layout: object) -> go.Figure:
    """An empty figure in rocviz's look, with a clear background that suits either theme."""
    axis = {"gridcolor": GRID, "zeroline": False, "automargin": True, "title": {"standoff": 8}}
    template = {
        "layout": {
            "colorway": PALETTE,
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "font": {"family": "Source Sans, Source Sans Pro, system-ui, sans-serif", "size": 13},
            "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
            "hovermode": "closest",
            "xaxis": axis,
            "yaxis": axis,
        }
    }
    return go.Figure(layout={"template": template, **layout})
