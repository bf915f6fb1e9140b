import json
import os
import signal
import sqlite3

import pytest
from pandas.testing import assert_frame_equal

from rocviz.core.errors import InputError
from rocviz.study import plan
from rocviz.study.jobs.pools import LocalPool
from rocviz.study.jobs.runner import execute, stopping_on_signals
from rocviz.study.jobs.status import Failure
from rocviz.study.jobs.store import Run
from tests.study.toy import InProcess, Toy, own_table


@pytest.fixture(autouse=True)
def toy_kind(monkeypatch):
    monkeypatch.setitem(plan.KINDS, "toy", "tests.study.toy:Toy")


class Watched(InProcess):
    """Notes each unit, and calls `then` after the third."""

    def __init__(self, then=lambda: None):
        super().__init__()
        self.numbers, self.then = [], then

    def submit(self, number, *work):
        super().submit(number, *work)
        self.numbers.append(number)
        if len(self.numbers) == 3:
            self.then()


def finished(folder, study, upload=None):
    run = Run.create(folder, study, upload)
    execute(run, InProcess())
    return run


def test_a_finished_run_is_its_settings_and_its_tables(tmp_path):
    finished(tmp_path, Toy())
    assert {path.name for path in tmp_path.iterdir()} == {
        "run.json",
        "outcome.json",
        "results.parquet",
    }
    run = Run(tmp_path)
    assert run.study == Toy() and run.status().state == "finished"
    assert run.manifest.format == 1 and "scikit-learn" in run.manifest.versions
    assert list(run.table("results", half="b")["repeat"]) == list(range(6))
    assert run.table("results", half="c").empty and run.table("other").empty


@pytest.mark.parametrize("state", ["cancelled", "interrupted"])
def test_a_stopped_run_shows_its_rows_and_resumes_with_the_rest(tmp_path, state):
    run = Run.create(tmp_path / "run", Toy())
    stoppers = {
        "cancelled": Run(run.folder).cancel,
        "interrupted": lambda: os.kill(os.getpid(), signal.SIGTERM),
    }
    with stopping_on_signals() as stop:
        execute(run, Watched(stoppers[state]), stop=stop)
    assert (run.status().state, run.status().done) == (state, 3)
    assert list(run.table("results", half="a", repeat=2)["repeat"]) == [2]
    before = run.revision()

    execute(run, rest := Watched())
    assert rest.numbers == [3, 4, 5] and run.revision() != before
    assert_frame_equal(run.table("results"), finished(tmp_path / "whole", Toy()).table("results"))


def test_a_failed_unit_is_recorded_and_can_be_tried_again(tmp_path, monkeypatch):
    run = finished(tmp_path, Toy(raises_at=2))
    assert run.status().failures == (Failure("simulated-1", "ZeroDivisionError: no good", 1),)
    assert list(run.table("results", half="a")["repeat"]) == [0, 1, 3, 4, 5]

    monkeypatch.setenv("TOY_MENDED", "1")
    execute(run, again := Watched())
    assert again.numbers == [2] and not run.status().resumable
    assert list(run.table("results", half="a")["repeat"]) == list(range(6))


def test_a_killed_worker_fails_its_own_unit_only(tmp_path):
    run = Run.create(tmp_path, Toy(repeats=3, dies_at=1))
    execute(run, LocalPool(1))
    assert "killed" in run.status().failures[0].reason
    assert set(run.table("results")["repeat"]) == {0, 2}


def test_a_data_set_that_cannot_be_had_leaves_the_rest(tmp_path, monkeypatch):
    for variable in ("ROCVIZ_HOME", "ROCVIZ_DATA_MIRROR"):
        monkeypatch.setenv(variable, str(tmp_path))
    run = finished(tmp_path / "run", Toy(("audit", "simulated-1")))
    (failure,) = run.status().failures
    assert (failure.dataset, failure.units) == ("audit", 6) and "mirror" in failure.reason.lower()
    assert set(run.table("results")["dataset"]) == {"simulated-1"}


def test_a_full_disk_interrupts_the_run_and_loses_no_finished_unit(tmp_path, monkeypatch):
    def cramped(*arguments, connect=sqlite3.connect, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA max_page_count = 40")
        return connection

    run = Run.create(tmp_path / "run", study := Toy(rows=5000))
    with monkeypatch.context() as patch, pytest.raises(InputError, match="disk is full"):
        patch.setattr(sqlite3, "connect", cramped)
        execute(run, InProcess())
    status = run.status()
    assert status.state == "interrupted" and 0 < status.done < 6
    assert len(run.table("results")) == 5000 * status.done
    execute(run, InProcess())
    assert_frame_equal(run.table("results"), finished(tmp_path / "whole", study).table("results"))


def test_other_settings_or_data_are_refused_by_name(tmp_path):
    Run.create(tmp_path, Toy(("upload",)), own_table())
    with pytest.raises(InputError, match="repeats was 6 and is now 7"):
        Run.create(tmp_path, Toy(("upload",), repeats=7), own_table())
    with pytest.raises(InputError, match="rows or columns"):
        Run.create(tmp_path, Toy(("upload",)), own_table(seed=1))


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format": 2}, "has format 2"), ({"versions": {"numpy": "0.1"}}, "numpy was 0.1")],
)
def test_another_format_or_library_is_refused(tmp_path, change, message):
    Run.create(tmp_path, Toy())
    manifest = tmp_path / "run.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(InputError, match=message):
        finished(tmp_path, Toy())


def test_a_folder_with_other_results_is_left_alone(tmp_path):
    (tmp_path / "results.parquet").write_text("precious")
    with pytest.raises(InputError, match="could overwrite"):
        Run.create(tmp_path, Toy())
    assert (tmp_path / "results.parquet").read_text() == "precious"


def test_a_run_has_one_writer(tmp_path):
    with Run.create(tmp_path, Toy()).claim():
        assert Run(tmp_path).status().state == "running"
        with pytest.raises(InputError, match="Another process"):
            execute(Run(tmp_path), InProcess())


def test_an_upload_is_stored_as_it_is_and_deleted_with_every_stage(tmp_path):
    run = finished(tmp_path / "run", Toy(("upload",)), table := own_table())
    stored = run.second_stage(Toy(("upload",), repeats=1)).upload()
    assert_frame_equal(stored.features, table.features)
    assert (stored.labels == table.labels).all() and stored.name == "mine.csv"
    run.delete()
    assert not list(tmp_path.iterdir())
