"""Every view of the Study page, on runs that lack what the view would like to show."""

import json

import pytest
from streamlit.testing.v1 import AppTest

from rocviz.data.dataset import Dataset
from rocviz.study.jobs.runner import execute
from rocviz.study.jobs.runs import folder_for
from rocviz.study.jobs.store import Run
from rocviz.study.selection.study import SelectionStudy
from tests.study.toy import InProcess, own_table

VIEWS = ("claims", "summary", "figures", "rocch", "mismatch", "tables", "result", "method")


@pytest.fixture(autouse=True)
def own_machine(tmp_path, monkeypatch):
    monkeypatch.setenv("ROCVIZ_HOME", str(tmp_path))
    monkeypatch.setenv("ROCVIZ_SHARED", "0")


def script():
    import streamlit as st

    from rocviz.paths import SITE

    study = st.Page(SITE / "pages" / "study.py", default=True)
    st.navigation([study, st.Page(SITE / "pages" / "explore.py")]).run()


def opened(run=None, **query):
    app = AppTest.from_function(script, default_timeout=60)
    app.query_params.update(query | ({"selection-run": run.id} if run else {}))
    assert not app.run().exception
    return app


def finished(upload=None, **settings):
    study = SelectionStudy(**{"repeats": 1, "models": ("bayes",)} | settings)
    run = Run.create(folder_for(study, upload), study, upload)
    execute(run, InProcess())
    return run


def words(app):
    return " ".join(
        e.value for kind in ("markdown", "caption", "info") for e in getattr(app.main, kind)
    )


def figure_of(app):
    return json.loads(app.get("plotly_chart")[0].proto.spec)


def test_a_run_whose_only_cell_cannot_exist_says_why():
    run = finished(datasets=("habermans-survival",), prior_ratios=(1.5,))
    said = {view: words(opened(run, view=view)) for view in VIEWS}
    for view in ("summary", "figures", "result"):
        assert "a prior must be below 1" in said[view]


def test_one_selector_on_an_upload_whose_name_stays_text():
    table = own_table()
    upload = Dataset("<b>[x](y)</b>", table.features, table.labels)
    run = finished(upload, datasets=("upload",), selectors=("blend",), mismatches=())
    said = {view: words(opened(run, view=view)) for view in VIEWS}
    assert "Blend has the lowest mean regret" in said["summary"]
    assert "stores your table" in said["summary"] and "[x](y)" not in " ".join(said.values())
    assert "cannot test the paper's main claim" in said["claims"]
    assert "no mismatch" in said["mismatch"]

    figure = figure_of(opened(run, view="figures"))
    assert [trace["name"] for trace in figure["data"]] == ["Oracle"]
    assert "&lt;b&gt;" in figure["layout"]["annotations"][0]["text"]
    assert "needs covariate shift" in words(opened(run, view="figures", figure="9"))
    assert "needs ROCCH" in words(opened(run, view="figures", figure="15"))
    assert "needs the simulated sets" in words(opened(run, view="figures", figure="16"))


def test_the_page_opens_on_the_precomputed_headline():
    said = words(opened())
    assert "precomputed" in said and "main claim fails" in said and "Blend" not in said
    assert "This needs" not in said
    assert "negative regret" in words(opened(view="summary"))

    figure = figure_of(opened(view="figures"))
    paper = {"ROCCH", "Norm-Cost-Min", "Exp-Cost-Min", "Accuracy-Max", "F1-Max", "Oracle"}
    assert {trace["name"] for trace in figure["data"]} == paper and len(figure["data"]) == 15 * 6
    assert figure["layout"]["xaxis9"]["ticktext"] == ["0.5", "0.75", "1", "1.25 †"]
    notes = [note for note in figure["layout"]["annotations"] if "cannot" in note["text"]]
    assert [note["xref"] for note in notes] == ["x13 domain"]

    notes = figure_of(opened(view="figures", figure="9"))["layout"]["annotations"]
    assert sum("r²" in note["text"] for note in notes) == 6 * 4


def test_the_figures_of_the_simulated_sets_need_no_other_run_chosen():
    assert len(figure_of(opened(view="figures", figure="17"))["data"]) == 12 * 6
    points = figure_of(opened(view="figures", figure="18"))["data"][-1]
    assert points["text"][0] == "simulated-1" and len(points["text"]) == 12
    assert [len(table.value) for table in opened(view="tables").dataframe] == [15, 12]


def test_bad_settings_get_a_message_and_no_start_button():
    app = opened(view="tables")
    app.session_state["open:Change the settings"] = True
    app.run().text_input(key="widget:headline-prior-ratios").set_value("half").run()
    assert "must be numbers" in app.sidebar.error[0].value and not app.sidebar.button


def test_the_first_view_leaves_out_what_is_folded_away():
    app = opened(view="summary")
    assert not app.dataframe and not app.multiselect
    app.session_state["open:Tests between each pair"] = True
    assert len(app.run().dataframe[0].value) == 7 * 6 // 2


@pytest.mark.parametrize(
    ("metric", "best"), [("expected", "ROCCH and Exp-Cost-Min"), ("normalized", "Norm-Cost-Min")]
)
def test_the_summary_names_the_best_of_the_papers_selectors(metric, best):
    app = opened(view="summary")
    next(box for box in app.selectbox if box.label == "Metric").set_value(metric).run()
    assert f"are rocviz's own. Of the paper's selectors, **{best}**" in words(app)


def test_cancel_answers_before_the_run_has_stopped():
    study = SelectionStudy(("simulated-1",), repeats=1)
    run = Run.create(folder_for(study), study)
    with run.claim():
        app = opened(run)
        assert app.get("progress")[0].proto.text.startswith("Running")
        next(button for button in app.button if button.label == "Cancel").click().run()
        assert [bar.proto.text for bar in app.get("progress")] == ["Cancelling…"]
