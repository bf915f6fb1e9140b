"""Study: which way of choosing a rule holds up when the prior and the costs change."""

import streamlit as st

from rocviz.study.selection.study import SelectionStudy
from rocviz.ui.studies.run_panel import run_panel
from rocviz.ui.studies.scripts import fit_to_window
from rocviz.ui.studies.selection.form import new_run_form
from rocviz.ui.studies.selection.results import results_view

st.title("Which selector holds up when conditions change?", anchor=False)
st.caption(
    "Selectors pick a rule on validation data, and pay for it where the share of positives and the "
    "costs differ. This reproduces [*Model Selection of Discrete Classifiers under Class and Cost "
    "Distribution Change: An Empirical Study*](https://openreview.net/forum?id=BbSNFN2SqE) "
    "(OpenReview, 2023)."
)
fit_to_window()
run_panel(SelectionStudy, new_run_form, results_view)
