import io
import os
import subprocess
import sys

import pandas as pd
import psutil
import pytest
from pandas.testing import assert_frame_equal

from rocviz.cli import running, sampling
from rocviz.cli.main import main
from rocviz.study.jobs.store import Run
from tests.study.toy import InProcess, own_table, wait_for

SMALL = [
    *("study", "--dataset", "parkinsons", "--dataset", "simulated-2", "--repeats", "12"),
    *("--model", "lr", "--model", "tree", "--cost-fn", "3", "--mismatch", "2"),
]


@pytest.fixture
def in_process(monkeypatch):
    monkeypatch.setattr(running, "pool_for", lambda *_: InProcess())


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(running, "pool_for", lambda *_: InProcess())
        assert main([*SMALL, "--out", str(folder)]) == 0
    return folder


def assert_same_tables(one, other):
    for name in ("results", "mismatch", "test_sets"):
        tables = (pd.read_parquet(folder / f"{name}.parquet") for folder in (one, other))
        assert_frame_equal(*tables, check_exact=True)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_killed_run_leaves_no_workers_and_resumes_to_identical_results(
    tmp_path, undisturbed, in_process, capsys
):
    command = [*SMALL, "--out", str(tmp_path)]
    with subprocess.Popen([sys.executable, "-m", "rocviz", *command, "--workers", "2"]) as process:
        try:
            wait_for(lambda: (tmp_path / "run.json").exists() and Run(tmp_path).status().done > 2)
            workers = psutil.Process(process.pid).children(recursive=True)
        finally:
            process.kill()
    assert len(workers) >= 2
    wait_for(lambda: all(map(is_gone, workers)), seconds=30)
    status = Run(tmp_path).status()
    assert status.state == "interrupted" and 2 < status.done < 24

    assert main(command) == 0
    assert_same_tables(tmp_path, undisturbed)
    said = capsys.readouterr()
    assert "Resuming" in said.err and "parkinsons at ratio 1.25: few rows" in said.err
    assert "Regret in expected cost" in said.out and "Friedman" in said.out


def test_a_dask_cluster_gives_the_same_results(tmp_path, undisturbed):
    distributed = pytest.importorskip("distributed")
    # Its workers have a home of their own, and are told nothing of the run's folder.
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        local_directory=str(tmp_path / "cluster"),
        env={"ROCVIZ_HOME": str(tmp_path / "elsewhere")},
    ) as cluster:
        out = tmp_path / "run"
        assert main([*SMALL, "--scheduler", cluster.scheduler_address, "--out", str(out)]) == 0
    assert_same_tables(out, undisturbed)
    assert not (tmp_path / "elsewhere").exists()


def test_own_table_with_both_stages(tmp_path, in_process):
    table = own_table()
    table.features.assign(sick=table.labels).to_csv(tmp_path / "mine.csv", index=False)
    flags = (
        "--label sick --repeats 1 --model lr --prior-ratio 0.5 --selector rocch --covariate-shift"
    )
    out = tmp_path / "run"
    assert (
        main(["study", "--file", str(tmp_path / "mine.csv"), *flags.split(), "--out", str(out)])
        == 0
    )
    results = pd.read_parquet(out / "results.parquet")
    assert set(results["selector"]) == {"rocch", "oracle"} and len(results) == 3 * 2 * 2
    assert len(pd.read_parquet(out / "covariate" / "covariate.parquet")) == 1


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--repeats 13", "repeats was 12 and is now 13"),
        ("--repeats 0", "Use 1 to"),
        ("--dataset nope", "no data set 'nope'"),
        ("--selector best", "no selector 'best'"),
        ("--split 50/50", "not a split"),
        ("--shift other", "no shift 'other'"),
        ("--prior-ratio nan", "prior ratio"),
        ("--cost-fn -1", "FN cost"),
        ("--workers 0", "whole number"),
        ("--label y", "--file"),
    ],
)
def test_bad_input_gets_one_message(undisturbed, capsys, flags, message):
    assert main([*SMALL, "--out", str(undisturbed), *flags.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_one_data_set_gets_no_empty_column_of_tests(tmp_path, in_process, capsys):
    one = ["study", "--dataset", "simulated-1", "--repeats", "2", "--model", "bayes"]
    assert main([*one, "--out", str(tmp_path)]) == 0
    printed = capsys.readouterr().out
    assert "Holm" not in printed and "over its repeats" in printed


TINY = ["study", "--dataset", "simulated-2", "--repeats", "1", "--model", "bayes"]


def test_lost_results_are_computed_again(tmp_path, in_process, capsys):
    assert main([*TINY, "--cost-fn", "1,5", "--out", str(tmp_path)]) == 0
    first = capsys.readouterr().out
    (tmp_path / "results.parquet").unlink()
    assert main([*TINY, "--cost-fn", "1.5", "--out", str(tmp_path)]) == 0
    out, err = capsys.readouterr()
    assert "results.parquet is missing" in err and out == first and "rocch" in out


def test_a_reader_that_leaves_early_skips_no_stage(tmp_path, in_process, monkeypatch):
    for stream in ("stdout", "stderr"):
        reading, writing = os.pipe()
        os.close(reading)
        monkeypatch.setattr(sys, stream, os.fdopen(writing, "w"))
    flags = ["--prior-ratio", "1", "--covariate-shift", "--out", str(tmp_path)]
    assert main([*TINY, *flags]) == 0
    assert Run(tmp_path / "covariate").status().state == "finished"
    assert main([*TINY, "--repeats", "0"]) == 2


def test_output_sent_to_a_file_is_utf_8_under_any_code_page(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(file := io.BytesIO(), encoding="cp1252"))
    monkeypatch.setattr(sampling, "run", lambda _: print("2 − 1 ≥ 1"))
    assert main(["sampling"]) == 0
    assert file.getvalue().decode() == "2 − 1 ≥ 1\n"
