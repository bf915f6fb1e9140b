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
from rocviz.ui.studies.run_figures import csv_button
from rocviz.ui.studies.selection.view import View, choice, controls, level_choice, metric_choice
from rocviz.ui.upload.panel import uploaded_dataset


def result_view(run: Run[SelectionStudy]) -> None:
    study = run.study
    with controls():
        dataset = choice("Data set", study.datasets, study.datasets[0], run.title_of, width=220)
        repeat = choice("Repeat", range(study.repeats), 0, width=100)
        ratio, cost_fn = level_choice(run, "prior_ratio"), level_choice(run, "cost_fn")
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
    rows = _where(view.table("results"), place | {"cost_fn": cost_fn, "metric": metric})
    rows = rows if rows.empty else rows[rows["selector"] != RATIO_AS_PRIOR]
    st.dataframe(pd.DataFrame(map(_line, rows.to_dict("records"))), hide_index=True)
    conditions = Conditions(float(test["prior"]), cost_fn)
    split, seed = Split.parse(view.split), int(test["seed"])
    can_open = dataset != UPLOAD or _table_is_open(run)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.page_link(
            SITE / "pages" / "explore.py",
            label="**Open in Explore**",
            icon=":material/show_chart:",
            query_params=explore_query(dataset, split, seed, conditions, metric, study.models),
            disabled=not can_open,
        )
        csv_button(rows, name="result")
        csv_button(
            view.table("results"), name="results", label="All results of this split and shift"
        )
    st.caption(
        "Explore makes the same picks. Its test costs and its oracle can differ, since it "
        "reweights the test set where the study resamples it."
        + " To open this result, upload the same table on Explore first."
        * (not can_open)
    )
    view.explain_doubts([dataset], [ratio])


def _where(table: pd.DataFrame, values: dict[str, Any]) -> pd.DataFrame:
    for column, value in values.items():
        table = table if table.empty else table[table[column] == value]
    return table


def _line(row: dict[Any, Any]) -> dict[str, str]:
    rule = None if row["kind"] == "blend" else rule_from_dict(row | {"operator": ">="})
    return {
        "Selector": title_of(row["selector"]),
        "Rule": "a blend of the models" if rule is None else rule_label(rule),
        "Test cost": significant(row["oracle_cost"] + row["regret"]),
        "Regret": significant(round(row["regret"], 12)),
        "Cost, paper's ties": significant(row["cost"]),
        "Distance, paper's ties": significant(row["distance"]),
    }


def _table_is_open(run: Run[SelectionStudy]) -> bool:
    upload = uploaded_dataset()
    return upload is not None and digest_of(upload) == run.manifest.upload_digest
