"""Figures and tables for download, named and labelled with the filters that made them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from rocviz.core.numbers import exact
from rocviz.report.safe_csv import csv_bytes
from rocviz.study.jobs.store import Run
from rocviz.ui.studies.scripts import WIDTHS, figure_width, save_as_svg
from rocviz.ui.widgets import charts


@dataclass(frozen=True)
class Extract:
    """Something taken from a run. `filters` are named as the run's own columns are."""

    run: Run[Any]
    name: str
    filters: Mapping[str, object]

    @property
    def filename(self) -> str:
        pairs = (
            f"{column}-{exact(value) if isinstance(value, float) else value}"
            for column, value in self.filters.items()
        )
        return "_".join(re.sub(r"[^A-Za-z0-9.]+", "-", part) for part in (self.name, *pairs))

    def labelled(self, data: pd.DataFrame) -> pd.DataFrame:
        """With columns for the run, and for each filter that has none: a file may be renamed."""
        labels: dict[str, Any] = {
            **self.filters,
            "run": self.run.manifest.description,
            "run_id": self.run.id,
        }
        return data.assign(**{name: value for name, value in labels.items() if name not in data})


def show_with_data(
    figure: go.Figure | Callable[[int], go.Figure], data: pd.DataFrame, extract: Extract
) -> None:
    """A figure of many panels comes as a function, which lays it out for a width in pixels."""

    def laid_out(width: int) -> go.Figure:
        return figure if isinstance(figure, go.Figure) else figure(width)

    shown = laid_out(figure_width())
    if figure_width() < WIDTHS[-1]:
        shown.update_layout(dragmode=False)  # on a small screen, a swipe must scroll
    charts.show(shown, name=extract.name, camera=False)
    with st.container(horizontal=True):
        if st.button("Figure as SVG", key=f"svg:{extract.name}", icon=":material/download:"):
            save_as_svg(laid_out, extract.filename)
        csv_button(data, extract)


def csv_button(data: pd.DataFrame, extract: Extract, label: str = "Data as CSV") -> None:
    st.download_button(
        label,
        lambda: csv_bytes(extract.labelled(data)),
        f"{extract.filename}.csv",
        "text/csv",
        key=f"csv:{extract.name}",
        on_click="ignore",
        icon=":material/download:",
    )
