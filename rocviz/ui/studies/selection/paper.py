"""The paper's figures and tables from this run's numbers, and the one point of disagreement."""

from collections.abc import Sequence
from textwrap import wrap
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from rocviz.core.errors import InputError
from rocviz.core.methods.oracle import ORACLE
from rocviz.figures.selection_study.boxes import box_figure
from rocviz.figures.selection_study.overview import readings_figure
from rocviz.figures.selection_study.trends import trend_figure
from rocviz.live.glossary import define
from rocviz.study.jobs import background
from rocviz.study.jobs.quotas import check_fit_to_share
from rocviz.study.jobs.store import Run
from rocviz.study.selection import paper
from rocviz.study.selection.paper import FACTORS, FIGURES, PaperFigure
from rocviz.study.selection.picks import PAPER_SELECTORS, RATIO_AS_PRIOR, ROCCH
from rocviz.study.selection.study import SelectionStudy
from rocviz.ui.state.settings import Setting
from rocviz.ui.state.visitor import current_visitor
from rocviz.ui.studies.run_figures import csv_button, show_with_data
from rocviz.ui.studies.run_panel import time_needed
from rocviz.ui.studies.selection.view import (
    View,
    choice,
    controls,
    level_choice,
    metric_choice,
    on_phone,
)
from rocviz.ui.widgets.text import show_error

FIGURE = Setting("figure", 2, lambda text: list(FIGURES)[list(FIGURES).index(int(text))])
_READINGS = (ROCCH, RATIO_AS_PRIOR, ORACLE)
_TABLE_COLUMNS: dict[str, Any] = {
    "dataset": "Data set",
    "rows": "Rows",
    "features": "Features",
    "categorical": "Categorical",
    "balance": st.column_config.NumberColumn("Class balance", format="%.4f"),
    "noise": "Added noise",
}

_DISAGREEMENT = """
**The paper reports that ROCCH does badly. Here it does as well as Exp-Cost-Min**, as it must: by
the paper's own equations, the two pick the same corner of the hull.

The difference seems to come from one slip, visible because the authors published their code:
where the slope needs the *prior*, that code puts the test-to-train *ratio*. At equal costs, the
paper's four ratios then give slopes of 1, ⅓, 0 and −0.2 on every data set, and a negative slope
flags everybody. Both readings are below, from this run. Every other figure uses the paper's
definition.
"""


def figures_view(run: Run[SelectionStudy]) -> None:
    with controls():
        number = FIGURE.widget(
            st.selectbox, "Figure", list(FIGURES), format_func=lambda n: FIGURES[n].title, width=560
        )
        figure = FIGURES[number]
        held, view = level_choice(run, figure.held), View.chosen(run)
        datasets = figure.datasets(run.study.datasets)
        if figure.is_box_plot:
            datasets = _all_or_one_of(run, datasets)
    if not datasets:
        st.info("This figure needs the simulated sets. Start that preset, in the sidebar.")
    elif view.table("results").empty:
        st.info("There are no results for this split and shift.")
    elif figure.is_box_plot:
        _boxes(view, figure, held, datasets, (*PAPER_SELECTORS, ORACLE), figure.title)
    else:
        _trends(view, figure, held, datasets)
    ratios = [held] if figure.held == "prior_ratio" else run.study.prior_ratios
    view.explain_doubts(datasets, ratios)


def readings_view(run: Run[SelectionStudy]) -> None:
    st.markdown(_DISAGREEMENT)
    with controls():
        metric = metric_choice("normalized")
        cost_fn, view = level_choice(run, "cost_fn"), View.chosen(run)
    if not {ROCCH, RATIO_AS_PRIOR} <= set(run.study.selectors) or view.table("results").empty:
        st.info("This run does not have both readings of ROCCH among its results.")
        return
    figure = FIGURES[2 if metric == "normalized" else 10]
    rows = paper.box_rows(figure, view.table("results"), cost_fn, _READINGS)
    means = paper.mean_costs(rows, _READINGS)
    show_with_data(readings_figure(means, metric=metric), means, name="rocch-readings")
    title = f"Figure {figure.number} with both readings of ROCCH"
    _boxes(view, figure, cost_fn, run.study.datasets, _READINGS, title, name="rocch-by-data-set")
    view.explain_doubts(run.study.datasets, run.study.prior_ratios)


def tables_view(run: Run[SelectionStudy]) -> None:
    test_sets = View(run, *run.study.opening_view()).table("test_sets")
    for number, title in ((2, "Real data sets"), (3, "Simulated data sets")):
        table = paper.dataset_table(test_sets, simulated=number == 3)
        st.subheader(f"Table {number}. {title}", anchor=False)
        if table.empty:
            st.caption(
                "This run has results for none. Start a preset that has them, in the sidebar."
            )
            continue
        table = table.assign(dataset=table["dataset"].map(run.title_of))
        st.dataframe(table, hide_index=True, column_config=_TABLE_COLUMNS, height="content")
        csv_button(table, name=f"table-{number}")
    st.caption(
        "Counted from the data that the run used. Class balance is the share of positives. Many "
        "of the paper's counts are one row lower, and two of them include identifier columns."
    )


def _all_or_one_of(run: Run[SelectionStudy], datasets: list[str]) -> list[str]:
    if len(datasets) < 2:
        return datasets
    one = choice("Data set", ["", *datasets], "", lambda n: run.title_of(n) or "All", width=210)
    return [one] if one else datasets


def _boxes(
    view: View,
    figure: PaperFigure,
    held: float,
    datasets: Sequence[str],
    selectors: Sequence[str],
    title: str,
    name: str = "",
) -> None:
    study, phone = view.run.study, on_phone()
    levels = study.prior_ratios if figure.varies == "prior_ratio" else study.costs_fn

    def draw() -> tuple[go.Figure, pd.DataFrame]:
        rows = paper.box_rows(figure, view.table("results"), held, selectors)
        rows = rows[rows["dataset"].isin(datasets)]
        marks = {
            (dataset, level): mark
            for dataset, ratio, mark, _ in view.doubts().itertuples(index=False)
            for level in levels
            if ratio == (level if figure.varies == "prior_ratio" else held)
        }
        drawn = box_figure(
            figure,
            rows,
            datasets={dataset: view.run.title_of(dataset) for dataset in datasets},
            selectors=selectors,
            levels=levels,
            marks=marks,
            title=_heading(view, figure, title, held, phone),
            columns=1 if phone else 3,
        )
        return drawn, rows

    drawn, rows = view.kept((title, held, tuple(datasets), phone), draw)
    show_with_data(drawn, rows, name=name or f"figure-{figure.number}")
    meaning = f"**Distance:** {define('distance')} " if figure.shows == "distance" else ""
    st.caption(
        meaning
        + "Each box spans the middle half of the repeats. Ties follow the paper: ROCCH takes the "
        "rule on its corner that does best on the test set, and the others draw lots."
    )


def _trends(view: View, figure: PaperFigure, cost_fn: float, datasets: Sequence[str]) -> None:
    measured = view.table("test_sets") if figure.shows == "traits" else _covariate_shift(view)
    if measured.empty:
        return
    results = view.table("results")
    points = paper.trend_points(
        figure, results[results["dataset"].isin(datasets)], cost_fn, measured
    )
    if points.empty:
        st.info("This figure needs ROCCH's results, and there are none here.")
        return
    phone, lines, doubts = on_phone(), paper.trend_lines(points), view.doubts()
    drawn = view.kept(
        (figure, cost_fn, len(measured), phone),
        lambda: trend_figure(
            points,
            lines,
            title_of_dataset=view.run.title_of,
            few_rows=set(zip(doubts["dataset"], doubts["prior_ratio"], strict=True)),
            title=_heading(view, figure, figure.title, cost_fn, phone),
            most_columns=1 if phone else 5,
        ),
    )
    data = points.merge(lines, "left", on=["measure", "prior_ratio"])
    show_with_data(drawn, data, name=f"figure-{figure.number}")
    st.caption(
        "A point is one data set's mean over the repeats, and is hollow if it rests on few rows. "
        "Lines are least-squares fits, where there are three points; their p-values are not "
        "corrected for the number of panels."
    )


def _covariate_shift(view: View) -> pd.DataFrame:
    """The second stage's measures so far. Without that stage, an offer to run it."""
    run = view.run
    if stages := run.second_stages():
        measured = view.table("covariate", stages[0])
        if measured.empty:
            st.info("This figure fills in as covariate shift is measured.")
        return measured
    stage = run.study.covariate_stage()
    cpu_seconds = view.kept("covariate seconds", lambda: stage.total_seconds(run.upload()))
    st.info(
        f"This figure needs covariate shift, which takes {time_needed(cpu_seconds)} to measure."
    )
    if not run.precomputed and st.button("Measure covariate shift", icon=":material/play_arrow:"):
        visitor = current_visitor()
        try:
            check_fit_to_share(visitor, cpu_seconds)
            background.start(run.second_stage(stage, visitor.mark))
        except InputError as error:
            show_error(error)
        else:
            st.rerun()
    return pd.DataFrame()


def _heading(
    view: View, figure: PaperFigure, title: str, held: float, phone: bool
) -> tuple[str, str]:
    subtitle = f"{FACTORS[figure.held]} {held:g}, {view.caption}"
    return "<br>".join(wrap(title, 44)) if phone else title, subtitle
