"""Sampling: how to resample the training data when the share of positives may change."""

import streamlit as st

from rocviz.study.sampling.study import SamplingStudy
from rocviz.ui.studies.run_panel import run_panel
from rocviz.ui.studies.sampling_form import new_run_form
from rocviz.ui.studies.sampling_results import results_view
from rocviz.ui.studies.scripts import fit_to_window

st.title("Should you resample the training data?", anchor=False)
st.caption(
    "A *wrapper* searches for the best mix of dropping negatives and adding synthetic positives "
    "(SMOTE) before it grows a C4.5 tree. This study tests those trees where positives are rarer "
    "or commoner than in training. It reproduces Cieslak and Chawla, [*Analyzing PETs on "
    "Imbalanced Datasets When Training and Testing Class Distributions Differ*]"
    "(https://openreview.net/forum?id=VIIaom78ZI) (PAKDD, 2008)."
)
fit_to_window()
run_panel(SamplingStudy, new_run_form, results_view)
