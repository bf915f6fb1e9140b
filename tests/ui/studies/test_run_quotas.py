"""What pressing Start may add to a shared server."""

from dataclasses import replace

import pytest

from rocviz.core.errors import InputError
from rocviz.study.jobs import background
from rocviz.study.jobs.runner import execute
from rocviz.study.jobs.runs import Visitor, folder_for
from rocviz.study.selection.study import SelectionStudy
from rocviz.ui.studies.run_panel import Request, launch
from tests.study.toy import InProcess, own_table

STUDY = SelectionStudy(("simulated-1",), repeats=1, models=("bayes",))
ANN, OWNER = Visitor(("a",), False), Visitor((), True)


@pytest.fixture(autouse=True)
def runs_that_never_begin(tmp_path, monkeypatch):
    monkeypatch.setenv("ROCVIZ_HOME", str(tmp_path))
    monkeypatch.setattr(background, "start", lambda run: None)


def asking(seed):
    return Request(replace(STUDY, seed=seed))


def test_a_shared_server_keeps_only_so_many_runs(monkeypatch):
    monkeypatch.setenv("ROCVIZ_MAX_STORED_RUNS", "2")
    first, second = launch(asking(1), ANN), launch(asking(2), ANN)
    with pytest.raises(InputError, match=r"limit of 2 runs\. Delete a run"):
        launch(asking(3), ANN)
    assert not folder_for(asking(3).study).exists()
    assert launch(asking(1), ANN).id == first.id

    second.delete()
    assert launch(asking(3), ANN).folder.exists() and launch(asking(4), OWNER).folder.exists()


def test_stored_runs_and_the_new_table_count_towards_the_size(monkeypatch):
    monkeypatch.setenv("ROCVIZ_MAX_STORED_MB", "1")
    on_a_table = Request(replace(STUDY, datasets=("upload",)), own_table())
    run = launch(asking(1), ANN)
    free = 10**6 - sum(path.stat().st_size for path in run.folder.iterdir())
    (run.folder / "results.parquet").write_bytes(bytes(free - 100))
    with pytest.raises(InputError, match="1 MB of runs"):
        launch(on_a_table, ANN)
    launch(asking(2), ANN)
    with pytest.raises(InputError, match="1 MB of runs"):
        launch(asking(3), ANN)


def test_a_finished_run_opens_however_long_it_took(monkeypatch):
    run = launch(asking(1), OWNER)
    monkeypatch.setenv("ROCVIZ_MAX_RUN_MINUTES", "0")
    with pytest.raises(InputError, match="processor time"):
        launch(asking(1), ANN)

    execute(run, InProcess())
    assert launch(asking(1), ANN).id == run.id
    with pytest.raises(InputError, match="processor time"):
        launch(Request(run.study, second_stage=run.study.covariate_stage()), ANN)
