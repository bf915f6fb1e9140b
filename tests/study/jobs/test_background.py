"""The queue, and whose runs are whose. A ticket held here keeps the runs from doing any work."""

import io
import os
from dataclasses import replace
from unittest.mock import Mock

import psutil
import pytest

from rocviz.core.errors import InputError
from rocviz.study.jobs import background
from rocviz.study.jobs.queue import living_tickets, ticket
from rocviz.study.jobs.quotas import check_fit_to_share
from rocviz.study.jobs.runs import Visitor, folder_for, runs_for
from rocviz.study.jobs.store import Run
from rocviz.study.selection.study import SelectionStudy
from tests.study.toy import own_table, wait_for

STUDY = SelectionStudy(("simulated-1",), repeats=1, models=("bayes",))
ANN, BOB, OWNER = Visitor(("a",), False), Visitor(("b",), False), Visitor((), True)


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("ROCVIZ_HOME", str(tmp_path))


def asked_by(visitor, study=STUDY, upload=None):
    return Run.create(folder_for(study, upload, visitor.mark), study, upload, visitor.mark)


def processes_of(run):
    children = [child for child in psutil.Process().children() if child.status() != "zombie"]
    return [child for child in children if str(run.folder) in child.cmdline()]


def test_runs_wait_their_turn_and_stop_when_told(monkeypatch):
    monkeypatch.setenv("ROCVIZ_MAX_QUEUE", "4")
    first, second, third, fourth = (asked_by(ANN, replace(STUDY, seed=n)) for n in range(4))
    with ticket() as held:
        assert held.runs_ahead() == 0
        try:
            for run in (first, second, third, first):
                background.start(run)
            assert [run.status().ahead for run in (first, second, third)] == [1, 2, 3]
            (process,) = processes_of(first)
            wait_for(lambda: process.nice() >= min(os.nice(0) + 10, 19))
            with pytest.raises(InputError, match="queue is full"):
                background.start(fourth)

            process.kill()
            wait_for(lambda: first.status().state == "interrupted" and third.status().ahead == 2)
            processes_of(second)[0].terminate()
            wait_for(lambda: second.status().state == "interrupted" and third.status().ahead == 1)
            third.cancel()
            wait_for(lambda: third.status().state == "cancelled")

            background.start(third)
            assert third.status().state == "queued"
        finally:
            for run in (first, second, third):
                run.delete()
    assert not living_tickets() and not third.folder.exists()


@pytest.mark.parametrize(("first", "last"), [(ANN, BOB), (BOB, ANN)])
def test_a_run_stays_until_all_who_asked_for_it_have_let_go(first, last):
    ours = asked_by(ANN)
    assert [visitor.owns(ours) for visitor in (ANN, BOB, OWNER)] == [True, False, True]
    assert Visitor(("another tab's", "a"), False).owns(ours)
    BOB.let_go(ours)
    theirs = asked_by(BOB, replace(STUDY, prior_ratios=(1.25, 1, 0.75, 0.5)))
    assert theirs.id == ours.id and not ANN.owns(ours) and not BOB.owns(ours)

    first.let_go(ours)
    first.let_go(ours)
    assert ours.folder.exists() and not first.keeps(ours) and last.owns(ours)
    last.let_go(ours)
    assert not ours.folder.exists()


@pytest.mark.parametrize("askers", [(OWNER, ANN), (ANN, OWNER)])
def test_no_visitor_deletes_a_run_that_the_command_asked_for(askers):
    run, _ = map(asked_by, askers)
    ANN.let_go(run)
    assert run.folder.exists()


def test_on_windows_a_run_gets_a_hidden_console_of_its_own(monkeypatch):
    flags = {"CREATE_NEW_PROCESS_GROUP": 0x200, "CREATE_NO_WINDOW": 0x8000000}
    flags["BELOW_NORMAL_PRIORITY_CLASS"] = 0x4000
    popen = Mock(return_value=Mock(stdout=io.StringIO("queued\n")))
    monkeypatch.setattr(background, "subprocess", Mock(Popen=popen, **flags))
    monkeypatch.setattr(background, "sys", Mock(platform="win32"))
    background.start(asked_by(ANN))
    assert popen.call_args.kwargs["creationflags"] == 0x8004200


def test_a_run_on_an_upload_is_neither_listed_to_others_nor_matched_with_theirs():
    study = replace(STUDY, datasets=("upload",))
    ours, theirs = (asked_by(visitor, study, own_table()) for visitor in (ANN, BOB))
    assert ours.id != theirs.id and asked_by(ANN, study, own_table()).id == ours.id

    def listed(visitor):
        return {run.id for run in runs_for(visitor, SelectionStudy) if not run.precomputed}

    assert [listed(ANN), listed(BOB), listed(OWNER)] == [
        {ours.id},
        {theirs.id},
        {ours.id, theirs.id},
    ]


def test_a_shared_server_limits_the_length_of_a_run(monkeypatch):
    with pytest.raises(InputError, match=r"5 hours.*60 minutes"):
        check_fit_to_share(ANN, 5 * 3600)
    check_fit_to_share(OWNER, 5 * 3600)
    monkeypatch.setenv("ROCVIZ_MAX_RUN_MINUTES", "301")
    check_fit_to_share(ANN, 5 * 3600)
