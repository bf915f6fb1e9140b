"""A run's results, one view at a time."""

from collections.abc import Callable

import streamlit as st

from rocviz.study.jobs.store import Run
from rocviz.study.selection.study import SelectionStudy
from rocviz.ui.state.settings import Setting
from rocviz.ui.studies.selection.paper import figures_view, readings_view, tables_view
from rocviz.ui.studies.selection.result import result_view
from rocviz.ui.studies.selection.summary import mismatch_view, summary_view

VIEWS: dict[str, tuple[str, Callable[[Run[SelectionStudy]], None]]] = {
    "summary": ("Summary", summary_view),
    "figures": ("The paper's figures", figures_view),
    "rocch": ("Why ROCCH differs", readings_view),
    "mismatch": ("Mismatch", mismatch_view),
    "tables": ("Data sets", tables_view),
    "result": ("One result", result_view),
}
VIEW = Setting("view", "summary", lambda text: text if text in VIEWS else "summary")


def results_view(run: Run[SelectionStudy]) -> None:
    name = VIEW.widget(
        st.segmented_control,
        "View",
        list(VIEWS),
        format_func=lambda name: VIEWS[name][0],
        required=True,
        label_visibility="collapsed",
    )
    status = run.status()
    if status.done > status.failed:
        VIEWS[name][1](run)
    elif status.active:
        st.info("The figures appear with the first results, and fill in as the run goes.")
    else:
        st.info("This run has no results.")
