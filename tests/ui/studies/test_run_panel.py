"""The list of runs and the forms, with damaged runs, like runs, and a caller's own methods."""

import pickle
import re
from dataclasses import replace
from pathlib import Path

import pytest
from sklearn.naive_bayes import GaussianNB
from streamlit.testing.v1 import AppTest

import rocviz
from rocviz.data.dataset import Dataset
from rocviz.study.jobs import background
from rocviz.study.jobs.runner import execute
from rocviz.study.jobs.runs import run_for
from rocviz.study.jobs.store import Run
from rocviz.study.own import library
from rocviz.study.selection.presets import PRESETS
from rocviz.study.selection.study import SelectionStudy
from rocviz.ui.studies import sampling_form
from rocviz.ui.studies.selection import form
from rocviz.ui.studies.selection.view import VIEW_TITLES
from tests.study.toy import DAMAGES, InProcess, own_table, stopped_early

STUDY = SelectionStudy(("simulated-1",), repeats=3, models=("bayes",), selectors=("rocch",))


@pytest.fixture(autouse=True)
def started(tmp_path, monkeypatch):
    """The runs that the page has started. None of them does any work."""
    monkeypatch.setenv("ROCVIZ_HOME", str(tmp_path))
    monkeypatch.setenv("ROCVIZ_SHARED", "0")
    monkeypatch.setattr(library, "pool_for", lambda *_: InProcess())
    monkeypatch.setattr(background, "start", (runs := []).append)
    return runs


def script(page):
    import streamlit as st

    from rocviz.paths import SITE

    shown = st.Page(SITE / "pages" / f"{page}.py", default=True)
    st.navigation([shown, st.Page(SITE / "pages" / "explore.py")]).run()


def opened(run=None, view="method", page="study", **query):
    app = AppTest.from_function(script, args=(page,), default_timeout=60)
    app.query_params.update({"view": view} | query | ({"selection-run": run.id} if run else {}))
    assert not app.run().exception
    return app


def click(app, label):
    assert not next(each for each in app.button if each.label == label).click().run().exception


def finished(study=STUDY):
    execute(run := run_for(study), InProcess())
    return run


def test_damaged_runs_say_so_and_leave_the_page_whole(started):
    DAMAGES["empty"]((emptied := finished()).folder / "outcome.json")
    DAMAGES["halved"]((cut := stopped_early(run_for(replace(STUDY, seed=1)))).ledger.path)
    DAMAGES["other"](run_for(replace(STUDY, seed=2)).folder / "run.json")
    path = (garbled := finished(replace(STUDY, seed=3))).folder / "results.parquet"
    path.write_bytes(bytes(1000) + path.read_bytes()[1000:])

    labels = opened().selectbox("run shown").options
    assert sum(label.startswith("Damaged") for label in labels) == 2
    for run, name in ((emptied, "outcome"), (cut, "units"), (garbled, "results")):
        app = opened(run, "summary")
        assert f"damaged: {name}" in app.warning[0].value and not app.get("plotly_chart")
    click(app, "Compute again")
    assert [run.id for run in started] == [garbled.id]


def test_a_damaged_second_stage_leaves_the_first_on_show():
    run = finished(replace(STUDY, repeats=1, prior_ratios=(1,)))
    execute(stage := run.second_stage(run.study.covariate_stage()), InProcess())
    DAMAGES["halved"](stage.folder / "covariate.parquet")
    for view in ("claims", "summary"):
        app = opened(run, view)
        assert "Covariate shift. This run is damaged" in app.warning[0].value and not app.error


def test_runs_that_differ_say_how():
    for change in ({}, {"seed": 7}, {"costs_fn": (20,)}):
        run_for(replace(STUDY, **change))
    for seed in (0, 1):
        run_for(replace(STUDY, datasets=("upload",)), own_table(seed))
    table = own_table()
    both = replace(STUDY, datasets=("upload", "simulated-1"))
    run_for(both, Dataset("loans.csv", table.features, table.labels))
    headline = PRESETS["headline"].study
    run_for(replace(headline, selectors=headline.selectors[1:]))

    titles = [label.partition(" · ")[0] for label in opened().selectbox("run shown").options]
    assert len(set(titles)) == len(titles)
    for words in ("seed 7", "FN costs 20", "loans.csv among 2 data sets", "without rocch"):
        assert sum(words in title for title in titles) == 1
    assert sum("mine.csv, 3 repeats" in title for title in titles) == 2


@pytest.mark.parametrize("page", ["study", "sampling"])
def test_with_an_upload_start_runs_on_it(page, started, monkeypatch):
    for module in (form, sampling_form):
        monkeypatch.setattr(module, "table_for_new_study", own_table)
    click(opened(page=page), "Start")
    assert started[0].study.datasets == ("upload",) and len(started[0].upload()) == 90


def test_start_runs_what_the_form_shows(started):
    app = opened(preset="quick", **{"quick-repeats": "2", "quick-splits": "50/25/25"})
    app.text_input("widget:quick-costs-fn").set_value("1,5").run()
    assert app.text_input("widget:quick-costs-fn").value == "1.5"
    click(app, "Start")
    changes = {"repeats": 2, "splits": ("50/25/25",), "costs_fn": (1.5,)}
    assert started[0].study == replace(PRESETS["quick"].study, **changes)


def test_a_callers_run_shows_in_every_view_with_its_names_as_text(monkeypatch):
    name = "<b>[x](y)</b>"
    selectors = {name: lambda labels, scores: lambda new: new[name] > 0.4, "cut": lambda y, s: 0.5}
    results = rocviz.run_study(
        ["simulated-1", "simulated-2"], {name: GaussianNB()}, selectors, repeats=2
    )
    run = Run(Path(results.attrs["folder"]))
    monkeypatch.setattr(pickle, "loads", None)
    for view in VIEW_TITLES:
        app = opened(run, view)
        assert app.selectbox("run shown").value == run.id and not app.error
        assert not any(name in each.value for each in (*app.markdown, *app.caption, *app.info))
        for chart in app.get("plotly_chart"):  # the names of groups are never drawn
            assert name not in re.sub(
                r'group": ?"[^"]*"', "", chart.proto.spec.encode().decode("unicode_escape")
            )
        if view == "result":
            assert name in set(app.dataframe[0].value["Selector"])
            assert app.get("page_link")[0].proto.disabled

    DAMAGES["missing"](run.folder / "results.parquet")
    app = opened(run)
    assert "Compute again" not in [button.label for button in app.button]
    assert any("resume" in caption.value for caption in app.caption)
