"""What the studies' pages need from the browser: their width, saving as SVG, and scrolling."""

from collections.abc import Callable
from uuid import uuid4

import plotly.graph_objects as go
import streamlit as st

from rocviz.paths import ASSETS

WIDTHS = (320, 640, 840)
"""Plotly's panels do not reflow, so figures are laid out for the most of these that fits."""
PRINT_PIXELS = 672
"""Seven inches, the width of a journal's page. The widest layout is scaled to it."""
_WIDTH = "figure width"


def fit_to_window() -> None:
    """Style a study's page and watch its width. It reruns if another layout comes to fit."""

    def keep() -> None:
        if (width := st.session_state["figure-width"]["width"]) in WIDTHS:
            st.session_state[_WIDTH] = width

    st.html(ASSETS / "studies" / "style.css")
    data = {"widths": WIDTHS, "width": figure_width()}
    _script("width")(key="figure-width", data=data, on_width_change=keep)


def figure_width() -> int:
    width: int = st.session_state.get(_WIDTH, WIDTHS[-1])
    return width


def save_as_svg(draw: Callable[[int], go.Figure], filename: str) -> None:
    """Have the browser save the figure in its layout for print, whatever the window's width."""
    width = WIDTHS[-1]
    data = {"figure": draw(width).to_json(), "filename": filename, "press": uuid4().hex}
    size = {"width": width, "scale": PRINT_PIXELS / width}
    _script("print")(key=f"print-{filename}", data=data | size)


def scroll_up_on_click(key: str) -> None:
    """Make the buttons in the container with this key go to the top of the page, as links do."""
    _script("scroll")(key="scroll-up", data={"buttons": f".st-key-{key} button"})


@st.cache_resource(show_spinner=False)
def _script(name: str) -> Callable[..., object]:
    source = (ASSETS / "studies" / f"{name}.js").read_text(encoding="utf-8")
    return st.components.v2.component(f"rocviz_{name}", html="<div></div>", js=source)
