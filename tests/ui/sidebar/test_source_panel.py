import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from rocviz.core.conditions import Conditions
from rocviz.inputs.roles.features import understand_features
from rocviz.learning.models import MODELS
from rocviz.learning.split import DEFAULT_SPLIT, split_rows
from rocviz.learning.training import Training
from rocviz.ui.state.links import explore_query
from rocviz.ui.state.tab import Tab
from rocviz.ui.upload.state import SLOT, File, Upload
from tests.inputs.tables import roles_of, text_of

RNG = np.random.default_rng(0)
ROWS = 150
TABLE = {f"lab{k}": RNG.choice(["", *"123456789" * 2], ROWS) for k in range(9)}
TABLE["label"] = RNG.integers(2, size=ROWS)


def script():
    import streamlit as st

    from rocviz.ui.sidebar.source_panel import source_panel
    from rocviz.ui.upload.feature_controls import table_for_new_study

    st.session_state["source"] = source_panel()
    st.session_state["studied"] = table_for_new_study()


def opened(query, table=TABLE):
    app = AppTest.from_function(script, default_timeout=60)
    app.session_state["tab"] = Tab(files={SLOT: Upload(File("mine.csv", text_of(table).encode()))})
    app.query_params.update(query)
    assert not app.run().exception
    return app


@pytest.mark.parametrize(("data", "rows"), [("upload", ROWS), ("heart-disease", 59)])
def test_an_upload_opens_on_cross_validation_and_a_built_in_set_on_the_papers_split(data, rows):
    source = opened({"data": data, "models": "bayes"}).session_state["source"]
    assert len(source.validation.sample) == rows
    assert (source.test is None) == (data == "upload")


def test_a_studys_result_on_an_upload_opens_with_the_studys_rows_split_and_fit():
    studied, _ = understand_features(roles_of(TABLE))
    parts = split_rows(studied.labels, DEFAULT_SPLIT, 3)
    scores = Training(studied, parts.train, 3).fit(MODELS["knn"]).scores[parts.validation]
    app = opened(explore_query("upload", DEFAULT_SPLIT, 3, Conditions(0.3), models=["knn"]))
    shown = app.session_state["source"].validation.sample.scores["k-nearest neighbours"]
    assert np.array_equal(shown, scores)
    assert len(app.session_state["studied"]) == len(studied) < ROWS
    assert f"takes {len(studied)} of the {ROWS} rows" in app.main.caption[-1].value

    next(each for each in app.sidebar.button if each.label == "Train on every row").click().run()
    assert len(app.session_state["source"].validation.sample) == ROWS


def test_a_table_with_no_complete_row_trains_but_cannot_be_studied():
    halves = {f"lab{k}": np.where(np.arange(ROWS) % 3 == k, "", TABLE["lab8"]) for k in range(3)}
    app = opened({"data": "upload", "models": "bayes"}, TABLE | halves)
    assert len(app.session_state["source"].validation.sample) == ROWS
    assert app.session_state["studied"] is None and "cannot be studied" in app.warning[-1].value
