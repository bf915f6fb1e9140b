"""The queue, and whose runs are whose. A ticket held here keeps the runs from doing any work."""

import os
from dataclasses import replace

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


def test_asking_for_a_run_that_exists_opens_it_and_its_starter_keeps_it():
    ours = asked_by(ANN)
    theirs = asked_by(BOB, replace(STUDY, prior_ratios=(1.25, 1, 0.75, 0.5)))
    assert theirs.id == ours.id
    assert [visitor.owns(theirs) for visitor in (ANN, BOB, OWNER)] == [True, False, True]
    assert Visitor(("another tab's", "a"), False).owns(ours)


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
