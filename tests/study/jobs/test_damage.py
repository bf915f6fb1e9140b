"""Runs whose files are damaged, read-only, or held open as Windows holds them."""

import errno
import sqlite3
from contextlib import closing
from pathlib import Path, PurePosixPath, PureWindowsPath
from unittest.mock import Mock
from urllib.parse import unquote, urlsplit

import pytest
from pandas.testing import assert_frame_equal

from rocviz.core.errors import InputError
from rocviz.study import plan
from rocviz.study.jobs import files
from rocviz.study.jobs.ledger import address_of
from rocviz.study.jobs.runner import execute
from rocviz.study.jobs.runs import Visitor, run_for, runs_for
from tests.study.toy import DAMAGES, InProcess, Toy, own_table, stopped_early

STUDY = Toy(("upload",), repeats=3, rows=2000)
OWNER = Visitor((), True)


@pytest.fixture(autouse=True)
def toy_home(tmp_path, monkeypatch):
    monkeypatch.setitem(plan.KINDS, "toy", "tests.study.toy:Toy")
    monkeypatch.setenv("ROCVIZ_HOME", str(tmp_path))


def asked():
    return run_for(STUDY, own_table())


def finished():
    execute(run := asked(), InProcess())
    return run


@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.parametrize("name", ["outcome.json", "results.parquet", "run.json", "upload.arrow"])
def test_asking_again_mends_a_finished_run(name, damage):
    run = finished()
    expected = run.table("results")
    DAMAGES[damage](run.folder / name)
    if name == "results.parquet" or (name == "outcome.json" and damage != "missing"):
        assert run.status().state == "damaged" and name in run.status().reason
    assert len(runs_for(OWNER, Toy)) == (name != "run.json")

    again = finished()
    assert_frame_equal(again.table("results"), expected)
    assert again.status().state == "finished" and len(again.upload()) == 90


@pytest.mark.parametrize("damage", ["halved", "short", "other"])
def test_a_damaged_ledger_is_begun_again(damage):
    run = stopped_early(asked())
    DAMAGES[damage](run.ledger.path)
    assert run.status().state == "damaged" and run.revision()
    assert len(finished().table("results")) == 3 * 2000


def test_damage_inside_a_table_is_remembered_once_it_is_met():
    run = finished()
    path = run.folder / "results.parquet"
    path.write_bytes(bytes(500) + path.read_bytes()[500:])
    with pytest.raises(InputError, match=r"damaged: results\.parquet"):
        run.table("results")
    assert run.status().state == "damaged"
    assert len(finished().table("results")) == 3 * 2000


def test_a_read_only_home_shows_its_runs_and_refuses_new_ones(monkeypatch):
    run = stopped_early(asked())
    read_only = Mock(side_effect=OSError(errno.EROFS, "Read-only file system"))
    monkeypatch.setattr(files, "FileLock", read_only)
    for writing in ("mkdir", "write_text"):
        monkeypatch.setattr(Path, writing, read_only)
    assert (run.status().state, run.status().done) == ("interrupted", 2)
    with pytest.raises(InputError, match=r"Read-only file system.*ROCVIZ_HOME"):
        run_for(Toy())


def test_a_run_that_cannot_be_read_just_now_loses_nothing(monkeypatch):
    run = stopped_early(asked())
    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", Mock(side_effect=OSError(errno.EMFILE, "Too many")))
        assert "Too many" in run.status().reason
        with pytest.raises(InputError, match="Too many"):
            execute(run, InProcess())
    assert run.status().done == 2


@pytest.mark.parametrize("refusals", [2, 10**6])
def test_on_windows_a_reader_of_the_ledger_does_not_stop_a_run_finishing(refusals, monkeypatch):
    attempts, unlink = iter(range(refusals)), Path.unlink

    def as_on_windows(path, **options):
        if path.name == "units.sqlite" and next(attempts, None) is not None:
            raise PermissionError(errno.EACCES, "It is being used by another process")
        unlink(path, **options)

    monkeypatch.setattr(Path, "unlink", as_on_windows)
    monkeypatch.setattr(files, "_ON_WINDOWS", True)
    monkeypatch.setattr(files, "_PATIENCE_SECONDS", 30 if refusals == 2 else 0.1)
    run = finished()
    assert run.status().state == "finished" and len(run.table("results")) == 3 * 2000
    assert run.ledger.path.exists() == (refusals > 2)


def test_a_network_path_is_no_host_in_the_ledgers_address(tmp_path):
    shared = PureWindowsPath(r"\\server\share\50% #1?\units.sqlite")
    address = urlsplit(address_of(shared))
    assert (address.netloc, unquote(address.path)) == ("", str(shared))

    # SQLite reads two leading slashes as a host on every system.
    sqlite3.connect(path := tmp_path / "50% #1 é.sqlite").close()
    with closing(sqlite3.connect(address_of(PurePosixPath(f"/{path}")), uri=True)) as connection:
        connection.execute("CREATE TABLE t (x)")
    assert path.stat().st_size
