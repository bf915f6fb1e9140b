"""A run of `rocviz.run_study` on the Study page: its names are the caller's, and stay text."""

from sklearn.naive_bayes import GaussianNB

from rocviz.study.jobs.runner import execute
from rocviz.study.jobs.runs import run_for
from rocviz.study.own.arguments import study_of
from rocviz.ui.widgets.text import literal
from tests.study.toy import InProcess
from tests.ui.studies.test_study_page import VIEWS, figure_of, opened, words

MODEL, SELECTOR = "![m](x)", "<i>[s](y)</i> %{x}"


def test_every_view_shows_the_callers_names_as_text(tmp_path, monkeypatch):
    monkeypatch.setenv("ROCVIZ_HOME", str(tmp_path))
    monkeypatch.setenv("ROCVIZ_SHARED", "0")
    selectors = {
        SELECTOR: lambda labels, scores: lambda new: new[MODEL] > 0.5,
        "half": lambda labels, scores: (MODEL, 0.5),
    }
    study = study_of(
        {MODEL: GaussianNB()}, ["rocch", selectors], True, datasets=("simulated-1",), repeats=2
    )
    execute(run := run_for(study), InProcess())
    apps = {view: opened(run, view=view) for view in VIEWS}

    said = {view: words(app) for view, app in apps.items()}
    assert not any(name in text for name in (MODEL, SELECTOR) for text in said.values())
    assert literal(MODEL) in said["method"] and literal(SELECTOR) in said["summary"]
    assert "rocviz's own" not in said["summary"]
    assert "Explore cannot open" in said["result"]
    assert {SELECTOR, "half"} < set(apps["result"].dataframe[0].value["Selector"])

    for view in ("summary", "figures", "mismatch"):
        colours = {t["name"]: t["marker"]["color"] for t in figure_of(apps[view])["data"]}
        assert "&lt;i&gt;[s](y)&lt;/i&gt; &#37;{x}" in colours
        assert len(set(colours.values())) == len(colours)
