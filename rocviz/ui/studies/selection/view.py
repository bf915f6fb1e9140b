"""The part of a run that the page is showing: one split and one kind of label shift."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from rocviz.core.conditions import METRICS, Metric
from rocviz.learning.label_shift import SHIFTS
from rocviz.live.glossary import define
from rocviz.study.jobs.store import PRECOMPUTED, Run, runs_in
from rocviz.study.selection.paper import FACTORS, FIGURES, Factor, doubtful_cells
from rocviz.study.selection.study import SelectionStudy
from rocviz.ui.state.settings import one_of
from rocviz.ui.studies.downloads import Extract
from rocviz.ui.studies.filters import ALL, choice
from rocviz.ui.studies.run_figures import derived, run_table
from rocviz.ui.widgets.text import literal

T = TypeVar("T")

VIEW_TITLES = {
    "claims": "The paper's claims",
    "summary": "Summary",
    "figures": "The paper's figures",
    "rocch": "Why ROCCH differs",
    "mismatch": "Mismatch",
    "tables": "Data sets",
    "result": "One result",
    "method": "Method",
}
VIEW = one_of("view", VIEW_TITLES, "claims")
FIGURE = one_of("figure", FIGURES, 2)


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
            choice("study-split", "Split", run.study.splits, split, width=130),
            choice(
                "study-shift",
                "Label shift",
                run.study.shifts,
                shift,
                lambda name: SHIFTS[name].title,
                width=180,
            ),
        )

    @property
    def caption(self) -> str:
        return f"split {self.split}, {SHIFTS[self.shift].title} shift"

    def extract(self, name: str, **filters: object) -> Extract:
        return Extract(self.run, name, filters | {"split": self.split, "shift": self.shift})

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


def level_choice(run: Run[SelectionStudy], factor: Factor, view: str) -> float:
    """One level of a factor, kept for each `view`. The paper holds each at 1."""
    levels = _levels(run, factor)
    return _level_box(factor, view, levels, min(levels, key=lambda level: abs(level - 1)))


def all_or_one_level(run: Run[SelectionStudy], factor: Factor, view: str) -> float | str:
    levels = _levels(run, factor)
    options: list[float | str] = [ALL, *levels] if len(levels) > 1 else [*levels]
    return _level_box(factor, view, options, ALL)


def _levels(run: Run[SelectionStudy], factor: Factor) -> Sequence[float]:
    return run.study.costs_fn if factor == "cost_fn" else run.study.prior_ratios


def _level_box(factor: Factor, view: str, options: Sequence[T], opening: T) -> T:
    name = f"{view}-{factor.replace('_', '-')}"
    return choice(
        name,
        FACTORS[factor],
        options,
        opening,
        lambda v: "All" if v == ALL else f"{v:g}",
        width=110,
    )


def metric_choice(name: str = "study-metric", opening: Metric = "expected") -> Metric:
    explanation = (
        f"**Expected cost.** {define('expected cost')}\n\n"
        f"**Normalized cost.** {define('normalized cost')}"
    )
    return choice(
        name,
        "Metric",
        METRICS,
        opening,
        lambda metric: f"{metric.capitalize()} cost",
        help=explanation,
        width=180,
    )


def controls() -> Any:
    return st.container(horizontal=True, vertical_alignment="bottom")


def with_companions(run: Run[SelectionStudy]) -> list[Run[SelectionStudy]]:
    """The run, then those that may stand in for it: the precomputed runs are parts of one study."""
    if not run.precomputed:
        return [run]
    shipped = (other for other in runs_in(PRECOMPUTED) if other.manifest.kind == run.manifest.kind)
    return [run, *(other for other in shipped if other.id != run.id)]
