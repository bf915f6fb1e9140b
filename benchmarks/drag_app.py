"""The same ROC plot twice: live, as on Explore, and behind st.slider and st.plotly_chart."""

import streamlit as st

from benchmarks.hull import crossing_scores
from rocviz.core.conditions import Conditions
from rocviz.core.methods.picks import all_picks
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.figures.roc import roc_figure
from rocviz.ui.explore.view import explore_view
from rocviz.ui.server import launch
from rocviz.ui.state.source import Source
from rocviz.ui.widgets import charts, frame


@st.cache_resource
def source_of(rows):
    validation, test = (ScoreSpace(Sample(*crossing_scores(rows, seed=seed))) for seed in (0, 1))
    return Source("Simulated scores", validation, test, validation.prior)


@st.fragment
def behind_a_slider(source):
    conditions = Conditions(st.slider("Prior", 0.01, 0.99, 0.5))
    picks = all_picks(source.validation, conditions, test=source.test)
    charts.show(roc_figure(source.validation, picks=picks), name="roc")


def main():
    frame.draw()
    view = behind_a_slider if "baseline" in st.query_params else explore_view
    view(source_of(int(st.query_params["rows"])))


app = st.App(main, routes=launch.routes())
