"""Study: which way of choosing a rule holds up when the prior and the costs change."""

import streamlit as st

from rocviz.study.selection.study import SelectionStudy
from rocviz.ui.studies.run_panel import run_panel
from rocviz.ui.studies.selection.form import new_run_form
from rocviz.ui.studies.selection.results import results_view

st.title("Which selector holds up when conditions change?", anchor=False)
st.caption(
    "A reproduction of *Model Selection of Discrete Classifiers under Class and Cost Distribution "
    "Change*. Selectors pick a rule on validation data, and pay for it on a test set with another "
    "share of positives and other costs."
)
if run := run_panel(SelectionStudy, new_run_form):
    results_view(run)
