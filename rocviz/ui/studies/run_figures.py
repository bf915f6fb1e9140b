"""A run's tables and figures, worked out once for all visitors, and offered for download."""

import time
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from rocviz.report.safe_csv import csv_bytes
from rocviz.study.jobs.store import Run
from rocviz.ui.state.cache import Memo, remembered
from rocviz.ui.widgets import charts

T = TypeVar("T")

_TABLES, _DERIVED = Memo(12), Memo(64)
REFRESH_SECONDS = 5


def run_table(run: Run[Any], name: str, **equal_to: Hashable) -> pd.DataFrame:
    """`run.table`, shared between visitors: it must not be changed."""
    key = (_revision(run), name, *sorted(equal_to.items()))
    return _TABLES.get(key, lambda: run.table(name, **equal_to))


def derived(run: Run[Any], key: Hashable, compute: Callable[[], T]) -> T:
    """`compute()`, kept until `run` has more results."""
    return _DERIVED.get((_revision(run), key), compute)


def _revision(run: Run[Any]) -> Hashable:
    """A class that watches one run shares a view of it, which is renewed every few seconds."""

    def current() -> Hashable:
        if run.status().active:
            return run.folder, run.manifest.created, "active", time.monotonic() // REFRESH_SECONDS
        return run.revision()

    return remembered(run, "revision", current)


def show_with_data(figure: go.Figure, data: pd.DataFrame, *, name: str) -> None:
    charts.show(figure, name=name)
    with st.container(horizontal=True, vertical_alignment="center"):
        csv_button(data, name=name)
        st.caption("The camera at the figure's top right saves the image.")


def csv_button(data: pd.DataFrame, *, name: str, label: str = "Data as CSV") -> None:
    st.download_button(
        label,
        lambda: csv_bytes(data),
        f"{name}.csv",
        "text/csv",
        key=f"csv:{name}",
        on_click="ignore",
        icon=":material/download:",
    )
