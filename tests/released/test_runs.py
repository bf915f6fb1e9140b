"""The first release's runs open, show and resume under a later rocviz."""

import json
import shlex
import shutil

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from streamlit.testing.v1 import AppTest

from rocviz.study.jobs import manifest
from rocviz.study.jobs.runs import Visitor, folder_for, runs_for
from rocviz.study.jobs.store import PRECOMPUTED, Run
from rocviz.study.sampling.study import SamplingStudy
from rocviz.study.selection.study import SelectionStudy
from tests.released.programs import HERE, STUDIES, rocviz_command

FOLDERS = json.loads((HERE / "results.json").read_text(encoding="utf-8"))["runs"]


@pytest.fixture(autouse=True)
def runs(tmp_path, monkeypatch):
    """The home of a user who has upgraded rocviz, and none of its libraries."""
    monkeypatch.setenv("ROCVIZ_HOME", str(tmp_path))
    monkeypatch.setenv("ROCVIZ_SHARED", "0")
    folder = shutil.copytree(HERE / "runs", tmp_path / "runs")
    versions = Run(folder / "interrupted").manifest.versions | {"rocviz": "99.0"}
    monkeypatch.setattr(manifest, "version", versions.__getitem__)
    manifest.library_versions.cache_clear()
    yield folder
    manifest.library_versions.cache_clear()


def assert_has_the_tables_of(run, name):
    stored = HERE / "runs" / FOLDERS[name]
    tables = list(stored.rglob("*.parquet"))
    assert stored / "results.parquet" in tables
    for path in tables:
        stage = Run(run.folder / path.parent.relative_to(stored))
        assert stage.status().state == "finished" and not stage.status().failures
        expected = pd.read_parquet(path)
        assert_frame_equal(stage.table(path.stem), expected, check_categorical=False, rtol=1e-9)


def page(kind):
    import streamlit as st

    from rocviz.paths import SITE

    shown = st.Page(SITE / "pages" / f"{kind}.py", default=True)
    st.navigation([shown, st.Page(SITE / "pages" / "explore.py")]).run()


def test_every_run_is_listed_beside_the_precomputed_ones():
    visitor = Visitor(("key",), own_machine=True)
    listed = {run.id for kind in (SelectionStudy, SamplingStudy) for run in runs_for(visitor, kind)}
    precomputed = {f"precomputed-{path.parent.name}" for path in PRECOMPUTED.glob("*/run.json")}
    assert listed == {*FOLDERS.values(), "interrupted", *precomputed}


@pytest.mark.parametrize("name", STUDIES)
def test_a_run_opens_whole_where_its_settings_lead(name, runs):
    run = Run(runs / FOLDERS[name])
    assert_has_the_tables_of(run, name)
    assert folder_for(run.study, run.upload()) == run.folder


@pytest.mark.parametrize("folder", [*FOLDERS.values(), "interrupted"])
def test_a_run_shows_on_its_page(folder, runs):
    kind = Run(runs / folder).manifest.kind
    name = "study" if kind == "selection" else kind
    app = AppTest.from_function(page, args=(name,), default_timeout=60)
    app.query_params[f"{kind}-run"] = folder
    assert not app.run().exception
    assert app.selectbox("run shown").value == folder
    assert not app.error
    app.query_params["view"] = "summary"
    assert app.run().get("plotly_chart") and not app.error and not app.exception


def test_the_interrupted_run_resumes_to_the_same_results(runs):
    run = Run(runs / "interrupted")
    status = run.status()
    assert status.state == "interrupted" and 0 < status.done < status.total
    out = shlex.quote(str(run.folder))
    assert rocviz_command(f"{STUDIES['selection']} --workers 1 --out {out}")[0] == 0
    assert_has_the_tables_of(run, "selection")


@pytest.mark.parametrize("name", STUDIES)
def test_a_study_command_gives_the_same_tables(name, runs):
    shutil.rmtree(runs / FOLDERS[name])
    assert rocviz_command(f"{STUDIES[name]} --workers 1")[0] == 0
    assert_has_the_tables_of(Run(runs / FOLDERS[name]), name)
