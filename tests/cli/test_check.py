import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rocviz.cli.main import main

RELEASED = Path(__file__).parents[1] / "released"


def rows(seed, size=3_000, shift=0.0):
    rng = np.random.default_rng(seed)
    fraud = rng.random(size) < 0.1
    scores = {name: rng.normal(2 * fraud + shift).round(3) for name in ("lr", "forest")}
    days = pd.Timestamp("2026-01-01") + pd.to_timedelta(np.arange(size) % 90, "D")
    return pd.DataFrame(
        {"id": range(size), "day": days, "status": np.where(fraud, "fraud", "ok")} | scores
    )


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*words):
        status = main(list(map(str, words)))
        return status, *capsys.readouterr()

    rows(0).to_csv("old.csv", index=False)
    rows(1).to_csv("same.csv", index=False)
    rows(2, shift=1.5).to_csv("moved.csv", index=False)
    run("select", "old.csv", "--positive", "fraud", "--max-flag-rate", "10%", "--export", "d.json")
    return run


def test_the_exit_code_gates_a_pipeline(run):
    status, out, _ = run(
        "check", "d.json", "same.csv", "--by", "day", "--json", "--export", "c.html"
    )
    found = json.loads(out)
    assert (status, found["passed"]) == (0, True) and found["sentence"] in Path(
        "c.html"
    ).read_text()
    assert list(found["groups"]) == ["2026-01", "2026-02", "2026-03"]
    assert sum(found["overall"]["counts"].values()) == 3_000
    for labels in ((), ("--label", "")):
        status, out, _ = run("check", "d.json", "moved.csv", *labels)
        assert status == 1 and out.startswith("The rule no longer holds: the flag rate is")
        assert ("Without labels" in out) == bool(labels)
    for slip in (("--by", "dya"), ("--label", "y"), ("--prior", "x"), ("--export", "d.json")):
        assert run("check", "d.json", "same.csv", *slip)[:2] == (2, "")


def test_apply_warns_only_when_the_flag_rate_is_clearly_off(run):
    assert run("apply", "d.json", "same.csv")[2] == ""
    status, out, err = run("apply", "d.json", "moved.csv")
    assert (status, out.count("\n")) == (0, 3_001) and "against a forecast" in err
    rows(2, size=3, shift=0.5).to_csv("few.csv", index=False)
    assert run("apply", "d.json", "few.csv")[2] == ""


@pytest.mark.parametrize("selector", ["rocch", "blend"])
def test_a_long_table_is_checked_as_the_wide_one_is(run, selector):
    for name, seed in (("old", 0), ("same", 1)):
        long = rows(seed).melt(["id", "day", "status"], var_name="model", value_name="score")
        long.sample(frac=1, random_state=0).to_csv(f"{name}-long.csv", index=False)
    run(
        "select",
        "old-long.csv",
        "--positive",
        "fraud",
        "--selector",
        selector,
        "--export",
        "d.json",
    )
    wide, long = (
        json.loads(run("check", "d.json", file, "--json", "--by", "day")[1])
        for file in ("same.csv", "same-long.csv")
    )
    assert wide["groups"] == long["groups"] and long["overall"]["rows"] == 3_000


@pytest.mark.parametrize("record", sorted((RELEASED / "records").iterdir()), ids=lambda p: p.stem)
def test_every_record_of_the_first_release_can_be_checked(record, capsys):
    stored = json.loads(record.read_text())
    file = RELEASED / "files" / stored["data"]["source"]
    status = main(["check", str(record), str(file), "--json"])
    out, err = capsys.readouterr()
    if stored["pick"]["kind"] == "classifier":
        assert status == 2 and "no scores" in err
        return
    overall = json.loads(out)["overall"]
    if overall["rows"] == stored["rows_used"] and not stored["rows_dropped"]:
        assert (overall["fpr"], overall["tpr"]) == pytest.approx(
            (stored["pick"]["fpr"], stored["pick"]["tpr"])
        )
    assert overall["counts"] and main(["check", str(record), str(file), "--label", ""]) in (0, 1)
