"""A run's results, one view at a time."""

import streamlit as st

from rocviz.study.jobs.store import Run
from rocviz.study.selection.study import SelectionStudy
from rocviz.ui.studies.selection.claims import claims_view
from rocviz.ui.studies.selection.method import method_view
from rocviz.ui.studies.selection.paper import figures_view, readings_view, tables_view
from rocviz.ui.studies.selection.result import result_view
from rocviz.ui.studies.selection.summary import mismatch_view, summary_view
from rocviz.ui.studies.selection.view import VIEW, VIEW_TITLES

_VIEWS = {
    "claims": claims_view,
    "summary": summary_view,
    "figures": figures_view,
    "rocch": readings_view,
    "mismatch": mismatch_view,
    "tables": tables_view,
    "result": result_view,
    "method": method_view,
}


def results_view(run: Run[SelectionStudy]) -> None:
    name = VIEW.widget(
        st.pills,
        "View",
        list(VIEW_TITLES),
        format_func=VIEW_TITLES.__getitem__,
        required=True,
        label_visibility="collapsed",
    )
    status = run.status()
    if status.done > status.failed or name == "method":
        _VIEWS[name](run)
    elif status.active:
        st.info("The figures appear with the first results, and fill in as the run goes.")
    else:
        st.info("This run has no results.")
