"""Decide's rarer costs: those of right answers, and those that differ by case."""

from functools import partial

import streamlit as st

from rocviz.core.roc.spaces import ScoreSpace
from rocviz.decision.options import OPTIONS
from rocviz.study.plan import UPLOAD
from rocviz.ui.sidebar.source_panel import DATA
from rocviz.ui.state.conditions import EXTREME
from rocviz.ui.state.costs import COLUMNS, NUMBERS, SCALES, choose_column, cost_columns
from rocviz.ui.state.source import Source
from rocviz.ui.upload.costs import possible_columns
from rocviz.ui.widgets.boxes import number_box

RARE_COSTS = (NUMBERS["cost_tp"], NUMBERS["cost_tn"], *SCALES.values())
_RIGHT_ANSWERS = {
    "cost_tp": "What a flagged positive still costs, such as its review. A profit is below 0.",
    "cost_tn": "What a negative costs if it is not flagged. A profit is below 0.",
}


def column_box(cost: str, column: str) -> None:
    """In the place of a cost's number."""
    tip = "Each case has its own. Change that under “More costs”."
    st.text_input(OPTIONS[cost].label, f"its {column}", disabled=True, help=tip)


def more_costs_input(source: Source) -> None:
    chosen = cost_columns(source)
    with st.container(key="decide-costs"):
        for cost, tip in _RIGHT_ANSWERS.items():
            if cost in chosen:
                column_box(cost, chosen[cost])
            else:
                wanted = f"a number, at most {EXTREME:g} either side of 0"
                number_box(NUMBERS[cost], OPTIONS[cost].label, wanted, help=tip)
        for name, scale in SCALES.items() if chosen else ():
            label, tip = f"Factor on each {name.removesuffix('_scale')}", OPTIONS[name].help
            number_box(scale, label, "a number above 0", help=tip.capitalize())
    has_rows = DATA.get() == UPLOAD and isinstance(source.validation, ScoreSpace)
    if not (columns := possible_columns() if has_rows else []):
        st.caption(_how_to_bring_costs(source))
        return
    st.caption(
        "Any cost can be a column, if it is known before the outcome. The rule then weighs each "
        "case's chance against its own costs."
    )
    with st.container(key="decide-cost-columns"):
        for cost, setting in COLUMNS.items():
            key = setting.widget_showing(chosen.get(cost))
            st.selectbox(
                f"Column for the {OPTIONS[cost].noun}",
                columns,
                index=None,
                key=key,
                on_change=partial(_choose, cost, key),
                placeholder="none: one number",
            )


def _choose(cost: str, key: str) -> None:
    choose_column(cost, st.session_state[key])


def _how_to_bring_costs(source: Source) -> str:
    if not isinstance(source.validation, ScoreSpace):
        return "A cost for each case needs each row's scores, which classifiers do not give."
    return "For a cost that differs by case, upload a file with a column of amounts."
