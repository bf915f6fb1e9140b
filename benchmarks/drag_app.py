"""The same ROC plot twice: live, as on Explore, and behind st.slider and st.plotly_chart."""

import numpy as np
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


def many_models(rows, models, seed):
    rng = np.random.default_rng(seed)
    labels = rng.random(rows) < 0.3
    return Sample(labels, {f"model {k}": rng.normal(labels) for k in range(models)})


def many_corners(corners):
    """Each score has a positive and a negative, weighted so that every threshold is a corner."""
    risks = (np.arange(corners) + 0.5) / corners
    labels = np.arange(2 * corners) < corners
    return Sample(labels, {"risk": np.tile(risks, 2)}, np.append(risks, 1 - risks))


@st.cache_resource(max_entries=2)
def source_of(rows=0, models=0, corners=0):
    def sample(seed):
        return (
            many_models(rows, models, seed) if models else Sample(*crossing_scores(rows, seed=seed))
        )

    validation = ScoreSpace(many_corners(corners) if corners else sample(0))
    test = None if corners else ScoreSpace(sample(1))
    return Source("Simulated scores", validation, test, validation.prior)


@st.fragment
def behind_a_slider(source):
    conditions = Conditions(st.slider("Prior", 0.01, 0.99, 0.5))
    picks = all_picks(source.validation, conditions, test=source.test)
    charts.show(roc_figure(source.validation, picks=picks), name="roc")


def main():
    frame.draw()
    view = behind_a_slider if "baseline" in st.query_params else explore_view
    sizes = (int(st.query_params.get(name, 0)) for name in ("rows", "models", "corners"))
    view(source_of(*sizes))


app = st.App(main, routes=launch.routes())
