"""One result in full, and the way to it in Explore."""

from typing import Any

import pandas as pd
import streamlit as st

from rocviz.core.conditions import Conditions
from rocviz.core.numbers import percent, significant
from rocviz.core.phrases import rule_label
from rocviz.core.rules.kinds import rule_from_dict
from rocviz.figures.selection_study.panels import title_of
from rocviz.learning.split import Split
from rocviz.paths import SITE
from rocviz.study.jobs.manifest import digest_of
from rocviz.study.jobs.store import Run
from rocviz.study.plan import UPLOAD
from rocviz.study.selection.picks import RATIO_AS_PRIOR
from rocviz.study.selection.study import SelectionStudy
from rocviz.ui.state.links import explore_query
from rocviz.ui.studies.downloads import csv_button
from rocviz.ui.studies.filters import choice
from rocviz.ui.studies.selection.view import View, controls, level_choice, metric_choice
from rocviz.ui.upload.panel import uploaded_dataset

_NOT_STORED = {"blend": "a blend of the models", "own": "the selector's own rule"}
"""Kinds of rule that a model and a threshold do not describe."""


def result_view(run: Run[SelectionStudy]) -> None:
    study = run.study
    with controls():
        dataset = choice(
            "result-data", "Data set", study.datasets, study.datasets[0], run.title_of, width=220
        )
        repeat = choice("result-repeat", "Repeat", range(study.repeats), 0, width=100)
        ratio, cost_fn = (
            level_choice(run, "prior_ratio", "result"),
            level_choice(run, "cost_fn", "result"),
        )
        metric, view = metric_choice(), View.chosen(run)
    place = {"dataset": dataset, "repeat": repeat, "prior_ratio": ratio}
    test_sets = _where(view.table("test_sets"), place)
    if test_sets.empty:
        st.info("The run has no result here: it has not got this far, or this unit failed.")
        return
    test = test_sets.iloc[0]
    if test["impossible"]:
        st.info(f"This test set cannot exist. {test['impossible']}")
        return

    st.markdown(
        f"Selectors were told a prior of **{percent(test['prior'], 3)}**. The shifted test set has "
        f"{test['positives']:,} positives and {test['negatives']:,} negatives. "
        f"The seed is {test['seed']}."
    )
    cell = place | {"cost_fn": cost_fn, "metric": metric}
    rows = _where(view.table("results"), cell)
    rows = rows if rows.empty else rows[rows["selector"] != RATIO_AS_PRIOR]
    st.dataframe(pd.DataFrame(map(_line, rows.to_dict("records"))), hide_index=True)
    conditions = Conditions(float(test["prior"]), cost_fn)
    split, seed = Split.parse(view.split), int(test["seed"])
    obstacle = _obstacle(run, dataset)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.page_link(
            SITE / "pages" / "explore.py",
            label="**Open in Explore**",
            icon=":material/show_chart:",
            query_params=None
            if obstacle
            else explore_query(dataset, split, seed, conditions, metric, study.models),
            disabled=bool(obstacle),
        )
        csv_button(rows, view.extract("result", **cell))
        csv_button(
            view.table("results"), view.extract("results"), "All results of this split and shift"
        )
    st.caption(
        obstacle
        or "Explore makes the same picks with the built-in selectors. Its test costs and its "
        "oracle can differ, since it reweights the test set where the study resamples it."
    )
    view.explain_doubts([dataset], [ratio])


def _where(table: pd.DataFrame, values: dict[str, Any]) -> pd.DataFrame:
    for column, value in values.items():
        table = table if table.empty else table[table[column] == value]
    return table


def _line(row: dict[Any, Any]) -> dict[str, str]:
    rule = _NOT_STORED.get(row["kind"]) or rule_label(rule_from_dict(row | {"operator": ">="}))
    return {
        "Selector": title_of(row["selector"]),
        "Rule": rule,
        "Test cost": significant(row["oracle_cost"] + row["regret"]),
        "Regret": significant(round(row["regret"], 12)),
        "Cost, paper's ties": significant(row["cost"]),
        "Distance, paper's ties": significant(row["distance"]),
    }


def _obstacle(run: Run[SelectionStudy], dataset: str) -> str | None:
    """Why Explore cannot open this result, if it cannot."""
    if run.study.own_models:
        return "Explore cannot open this result: it lacks the models that this run was given."
    if dataset != UPLOAD:
        return None
    upload = uploaded_dataset()
    if upload is not None and digest_of(upload) == run.manifest.upload_digest:
        return None
    return "To open this result, upload the same table on Explore first."
