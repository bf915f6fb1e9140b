"""The part of a run that the page is showing: one split and one kind of label shift."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from rocviz.core.conditions import METRICS, Metric
from rocviz.learning.label_shift import SHIFTS
from rocviz.live.glossary import define
from rocviz.study.jobs.store import Run
from rocviz.study.selection.paper import FACTORS, Factor, doubtful_cells
from rocviz.study.selection.study import SelectionStudy
from rocviz.ui.studies.run_figures import derived, run_table
from rocviz.ui.widgets.text import literal

T = TypeVar("T")


@dataclass(frozen=True)
class View:
    run: Run[SelectionStudy]
    split: str
    shift: str

    @classmethod
    def chosen(cls, run: Run[SelectionStudy]) -> "View":
        split, shift = run.study.opening_view()
        return cls(
            run,
            choice("Split", run.study.splits, split),
            choice("Label shift", run.study.shifts, shift, lambda name: SHIFTS[name].title),
        )

    @property
    def caption(self) -> str:
        return f"split {self.split}, {SHIFTS[self.shift].title} shift"

    def table(self, name: str, run: Run[Any] | None = None) -> pd.DataFrame:
        return run_table(run or self.run, name, split=self.split, shift=self.shift)

    def of_metric(self, name: str, metric: Metric) -> pd.DataFrame:
        table = self.table(name)
        return table[table["metric"] == metric]

    def kept(self, key: Hashable, compute: Callable[[], T]) -> T:
        return derived(self.run, (self.split, self.shift, key), compute)

    def doubts(self) -> pd.DataFrame:
        return self.kept("doubts", lambda: doubtful_cells(self.table("test_sets")))

    def explain_doubts(self, datasets: Sequence[str], ratios: Sequence[float]) -> None:
        lines = [
            f"{'† Few rows' if mark == 'few rows' else 'Cannot exist'}: "
            f"**{literal(self.run.title_of(dataset))}** at ratio {ratio:g}. {reason}"
            for dataset, ratio, mark, reason in self.doubts().itertuples(index=False)
            if dataset in datasets and ratio in ratios
        ]
        if lines:
            st.caption("  \n".join(lines))


def level_choice(run: Run[SelectionStudy], factor: Factor) -> float:
    """One level of a factor. The paper holds each at 1."""
    levels = run.study.costs_fn if factor == "cost_fn" else run.study.prior_ratios
    nearest = min(levels, key=lambda level: abs(level - 1))
    return choice(FACTORS[factor], levels, nearest, "{:g}".format, width=110)


def choice(
    label: str,
    options: Sequence[T],
    opening: T,
    title: Callable[[T], str] = str,
    width: int = 150,
) -> T:
    """A narrow select box, or nothing where there is nothing to choose."""
    if len(options) == 1:
        return options[0]
    return st.selectbox(label, options, options.index(opening), title, width=width)


def metric_choice(opening: Metric = "expected") -> Metric:
    explanation = (
        f"**Expected cost.** {define('expected cost')}\n\n"
        f"**Normalized cost.** {define('normalized cost')}"
    )
    return st.selectbox(
        "Metric",
        METRICS,
        METRICS.index(opening),
        lambda metric: f"{metric.capitalize()} cost",
        help=explanation,
        width=180,
    )


def controls() -> Any:
    return st.container(horizontal=True, vertical_alignment="bottom")


def on_phone() -> bool:
    """Plotly's panels do not reflow, so a phone gets them in one column."""
    return "Mobi" in st.context.headers.get("User-Agent", "")
