"""Other tools' outputs, from `select` to `apply`, `predict` and the exported code."""

import io
import json

import duckdb
import numpy as np
import pandas as pd
import pytest

import rocviz
from rocviz.cli.main import main
from tests.inputs.outputs import CHANCE, CONFIDENCE, LOGIT, NOISE, SAID, TRUTH, WEAK, named

STEPS = np.digitize(CHANCE, [0.1, 0.3, 0.6])
OUTPUTS = {
    "confidence": ({"Pred ": named(SAID, "No", "Yes"), "score": CONFIDENCE}, CHANCE),
    "logits": ({"logit_0": NOISE - LOGIT / 2, "logit_1": NOISE + LOGIT / 2}, LOGIT),
    "vector": ({"p": [f"[{1 - p:.5f},{p}]" for p in CHANCE]}, CHANCE),
    "words": ({"risk": np.array(["Low", "Medium", "High", "Very high"])[STEPS]}, STEPS),
    "limits": ({"lab": np.array(["<1", "1", "2", ">2"])[STEPS]}, STEPS),
}


def printed(capfd, *arguments):
    try:
        main([str(argument) for argument in arguments])
    except SystemExit as end:
        if end.code:
            return capfd.readouterr().err
    captured = capfd.readouterr()
    return captured.out or captured.err


@pytest.mark.parametrize("kind", OUTPUTS)
def test_a_conversion_goes_wherever_the_rule_does(kind, tmp_path, capfd):
    columns, ranking = OUTPUTS[kind]
    new, record = pd.DataFrame(columns), tmp_path / "decision.json"
    new.assign(y=TRUTH).to_csv(tmp_path / "old.csv", index=False)
    new.to_csv(tmp_path / "new.csv", index=False)
    options = ("--prior", 0.2, "--cost-fn", 5, "--unlabelled", tmp_path / "new.csv", "--json")
    record.write_text(printed(capfd, "select", tmp_path / "old.csv", *options))
    decision = rocviz.load(record)
    assert decision.to_dict()["format"] == 2

    def cost(flags):
        return np.mean(~flags[TRUTH == 1]) + 0.8 * np.mean(flags[TRUTH == 0])

    best = min((ranking >= cut for cut in np.unique(ranking)[::-1]), key=cost)
    applied = pd.read_csv(io.StringIO(printed(capfd, "apply", record, tmp_path / "new.csv")))
    exec(decision.to_python(), module := {})
    queried = duckdb.from_df(new.assign(**{"p[1]": CHANCE})).project(
        decision.to_sql(dialect="duckdb")
    )
    ways = (
        applied.flagged,
        decision.predict(new),
        module["flag"](new),
        np.ravel(queried.fetchall()),
    )
    for flags in ways:
        np.testing.assert_array_equal(np.asarray(flags, bool), best)


def test_several_files_and_only_the_deployed_models_new_scores(tmp_path, capfd):
    paths = [tmp_path / f"{name}.csv" for name in ("weak", "good", "new")]
    for path, scores in zip(paths, (WEAK, CHANCE, CHANCE), strict=True):
        pd.DataFrame({"y": TRUTH, "score": scores}).to_csv(path, index_label="id")
    tests = ("--test", paths[0], "--test", paths[2], "--unlabelled", paths[2])
    record = json.loads(printed(capfd, "select", *paths[:2], *tests, "--json"))
    assert record["pick"]["model"] == "good" and record["format"] == 1
    assert record["pick"]["test"]["tpr"] == record["pick"]["tpr"]
    assert record["prior_estimate"]["models"] == ["good"]


def test_the_reference_outputs(shared, capfd):
    folder = shared / "reference" / "outputs"
    for case in json.loads((folder / "expected.json").read_text()):
        command = ("select", folder / case["file"], *case["flags"], "--json")
        answer = printed(capfd, *command)
        if case["may_ask"] and " if so" in answer:
            flag, value = answer.split(" Add ")[1].split()[:2]
            answer = printed(capfd, *command, flag, value.strip("'"))
        cost = json.loads(answer)["pick"]["expected_cost"]
        assert cost == pytest.approx(case["expected_cost"], abs=1e-6), case["file"]
