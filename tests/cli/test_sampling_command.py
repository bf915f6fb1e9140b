import pandas as pd
import pytest

from rocviz.cli.main import main
from rocviz.data.catalog import load


def test_runs_on_a_users_table_and_reports_again_without_rerunning(tmp_path, capsys):
    dataset = load("credit-approval")
    dataset.features.assign(label=dataset.labels.astype(int)).to_csv(
        tmp_path / "loans.csv", index=False
    )
    command = [
        "sampling",
        "--file",
        str(tmp_path / "loans.csv"),
        "--repeats",
        "1",
        "--workers",
        "1",
        "--out",
        str(tmp_path / "run"),
    ]
    assert main(command) == 0
    assert "Where 45.3% of cases are positive" in capsys.readouterr().out
    results = tmp_path / "run" / "results.parquet"
    assert len(pd.read_parquet(results)) == 2 * 9 * 13 * 2

    written = results.stat().st_mtime_ns
    assert main([*command, "--prior", "2%", "--measure", "brier"]) == 0
    report = capsys.readouterr().out
    assert "Where 2% of cases" in report
    assert "NCE is linear" in report
    assert main([*command, "--claims"]) == 0
    figures = capsys.readouterr().out
    assert "lowest R²" in figures and " of 78" in figures and " of 78" not in report
    assert results.stat().st_mtime_ns == written


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--dataset", "e-state"], "not public"),
        (["--prior", "30"], "between 0 and 1"),
        (["--repeats", "0"], "from 1 to"),
        (["--seed", "-1"], "0 or more"),
    ],
)
def test_bad_input_is_refused_before_any_work(words, message, tmp_path, capsys):
    assert main(["sampling", "--out", str(tmp_path / "run"), *words]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "run").exists()
