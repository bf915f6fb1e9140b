"""Filters whose options come from the run. Each is kept in the address."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import streamlit as st

from rocviz.ui.state.settings import one_of

T = TypeVar("T")
ALL = "all"


def choice(
    name: str,
    label: str,
    options: Sequence[T],
    opening: T,
    title: Callable[[T], str] = str,
    draw: Callable[..., Any] = st.selectbox,
    **looks: Any,
) -> T:
    """One of `options`, under `name` in the address. With only one, nothing is drawn."""
    if len(options) == 1:
        return options[0]
    return one_of(name, options, opening).widget(draw, label, options, format_func=title, **looks)
