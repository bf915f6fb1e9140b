"""The paper's figures and tables from this run's numbers, and the one point of disagreement."""

from collections.abc import Sequence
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
from rocviz.ui.state.visitor import current_visitor
from rocviz.ui.studies.downloads import Extract, csv_button, show_with_data
from rocviz.ui.studies.filters import ALL, choice
from rocviz.ui.studies.run_panel import time_needed
from rocviz.ui.studies.selection.view import (
    FIGURE,
    View,
    controls,
    level_choice,
    metric_choice,
    with_companions,
)
from rocviz.ui.widgets.text import show_error

_READINGS = (ROCCH, RATIO_AS_PRIOR, ORACLE)
_TABLE_COLUMNS: dict[str, Any] = {
    "dataset": "Data set",
    "rows": "Rows",
    "features": "Features",
    "categorical": "Categorical",
    "balance": st.column_config.NumberColumn("Class balance", format="%.4f"),
    "noise": "Added noise",
}

_CODE = "https://github.com/Hutchinson-Lab/models-for-changed-env"
_DISAGREEMENT = f"""
**The paper reports that ROCCH does badly. Here it does as well as Exp-Cost-Min**, as it must: by
the paper's own equations, the two pick the same corner of the hull.

The difference seems to come from one slip, visible because the authors published their code:
where the slope needs the *prior*, that code puts the test-to-train *ratio*
([rocchmethod/rocchmethod.py, line 73]({_CODE}/blob/75ebc7b/rocchmethod/rocchmethod.py#L73), at
commit 75ebc7b of Hutchinson-Lab/models-for-changed-env). At equal costs, the paper's four ratios
then give slopes of 1, ⅓, 0 and −0.2 on every data set, and a negative slope flags everybody. Both
readings are below, from this run. Every other figure uses the paper's definition.
"""


def figures_view(run: Run[SelectionStudy]) -> None:
    with controls():
        number = FIGURE.widget(
            st.selectbox, "Figure", list(FIGURES), format_func=lambda n: FIGURES[n].title, width=560
        )
        figure = FIGURES[number]
        run = _with_simulated_sets(run) if figure.simulated else run
        held, view = level_choice(run, figure.held, "figure"), View.chosen(run)
        datasets = paper.datasets_shown(run.study.datasets, simulated=figure.simulated)
        if figure.is_box_plot:
            datasets = _all_or_one_of(run, datasets)
    if not datasets:
        st.info("This figure needs the simulated sets. Choose their precomputed run, above.")
    elif view.table("results").empty:
        st.info("There are no results for this split and shift.")
    elif figure.is_box_plot:
        selectors = (*PAPER_SELECTORS, *run.study.own_selectors, ORACLE)
        _boxes(view, figure, held, datasets, selectors, figure.title, f"figure-{number}")
    else:
        _trends(view, figure, held, datasets)
    ratios = [held] if figure.held == "prior_ratio" else run.study.prior_ratios
    view.explain_doubts(datasets, ratios)


def readings_view(run: Run[SelectionStudy]) -> None:
    st.markdown(_DISAGREEMENT)
    with controls():
        metric = metric_choice("rocch-metric", "normalized")
        cost_fn, view = level_choice(run, "cost_fn", "figure"), View.chosen(run)
    if not {ROCCH, RATIO_AS_PRIOR} <= set(run.study.selectors) or view.table("results").empty:
        st.info("This run does not have both readings of ROCCH among its results.")
        return
    figure = FIGURES[2 if metric == "normalized" else 10]
    rows = paper.box_rows(figure, view.table("results"), cost_fn, _READINGS)
    means = paper.mean_costs(rows, _READINGS)
    extract = view.extract("rocch-readings", metric=metric, cost_fn=cost_fn)
    show_with_data(readings_figure(means, metric=metric), means, extract)
    title = f"Figure {figure.number} with both readings of ROCCH"
    _boxes(view, figure, cost_fn, run.study.datasets, _READINGS, title, "rocch-by-data-set")
    view.explain_doubts(run.study.datasets, run.study.prior_ratios)


def tables_view(run: Run[SelectionStudy]) -> None:
    tables = ((2, "Real data sets", run), (3, "Simulated data sets", _with_simulated_sets(run)))
    for number, title, source in tables:
        test_sets = View(source, *source.study.opening_view()).table("test_sets")
        table = paper.dataset_table(test_sets, simulated=number == 3)
        st.subheader(f"Table {number}. {title}", anchor=False)
        if table.empty:
            st.caption("This run has results for none. Choose another run, above.")
            continue
        table = table.assign(dataset=table["dataset"].map(run.title_of))
        st.dataframe(table, hide_index=True, column_config=_TABLE_COLUMNS, height="content")
        csv_button(table, Extract(source, f"table-{number}", {}))
    st.caption(
        "Counted from the data that the run used. Class balance is the share of positives. Many "
        "of the paper's counts are one row lower, and two of them include identifier columns."
    )


def _with_simulated_sets(run: Run[SelectionStudy]) -> Run[SelectionStudy]:
    runs = with_companions(run)
    return next((r for r in runs if paper.datasets_shown(r.study.datasets, simulated=True)), run)


def _all_or_one_of(run: Run[SelectionStudy], datasets: list[str]) -> list[str]:
    if len(datasets) < 2:
        return datasets
    titles = {ALL: "All"} | {name: run.title_of(name) for name in datasets}
    one = choice("figure-data", "Data set", list(titles), ALL, titles.__getitem__, width=210)
    return datasets if one == ALL else [one]


def _boxes(
    view: View,
    figure: PaperFigure,
    held: float,
    datasets: Sequence[str],
    selectors: Sequence[str],
    title: str,
    name: str,
) -> None:
    study, key = view.run.study, (title, held, tuple(datasets))
    levels = study.prior_ratios if figure.varies == "prior_ratio" else study.costs_fn
    rows = paper.box_rows(figure, view.table("results"), held, selectors)
    rows = rows[rows["dataset"].isin(datasets)]

    def draw(width: int) -> go.Figure:
        marks = {
            (dataset, level): mark
            for dataset, ratio, mark, _ in view.doubts().itertuples(index=False)
            for level in levels
            if ratio == (level if figure.varies == "prior_ratio" else held)
        }
        return box_figure(
            figure,
            rows,
            datasets={dataset: view.run.title_of(dataset) for dataset in datasets},
            selectors=selectors,
            levels=levels,
            marks=marks,
            title=(title, _subtitle(view, figure, held)),
            width=width,
        )

    filters = {"metric": figure.metric, figure.held: held}
    extract = view.extract(name, dataset=datasets[0] if len(datasets) == 1 else ALL, **filters)
    show_with_data(lambda width: view.kept((key, width), lambda: draw(width)), rows, extract)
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
    lines, doubts = paper.trend_lines(points), view.doubts()

    def draw(width: int) -> go.Figure:
        return trend_figure(
            points,
            lines,
            title_of_dataset=view.run.title_of,
            few_rows=set(zip(doubts["dataset"], doubts["prior_ratio"], strict=True)),
            title=(figure.title, _subtitle(view, figure, cost_fn)),
            width=width,
        )

    show_with_data(
        lambda width: view.kept((figure, cost_fn, len(measured), width), lambda: draw(width)),
        points.merge(lines, "left", on=["measure", "prior_ratio"]),
        view.extract(f"figure-{figure.number}", metric=figure.metric, cost_fn=cost_fn),
    )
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


def _subtitle(view: View, figure: PaperFigure, held: float) -> str:
    return f"{FACTORS[figure.held]} {held:g}, {view.caption}"
