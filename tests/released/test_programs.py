"""The first release's programs and records give today what they gave then."""

import json

import pytest

import rocviz
from tests.released import programs
from tests.released.programs import HERE, rocviz_command

RESULTS = json.loads((HERE / "results.json").read_text(encoding="utf-8"))
COMMANDS = programs.WITHOUT_LIMITS | {
    name: f"{arguments} {programs.AS_MEASURED_FLAGS}"
    for name, arguments in programs.WITH_LIMITS.items()
}
WORDING = {"sentence", "warnings", "notes", "verdict"}


def assert_holds(found, stored, path=""):
    """`found` has all that `stored` has. It may have more keys, and other wording."""
    if isinstance(stored, dict):
        assert isinstance(found, dict), path
        for key, value in stored.items():
            assert key in found, f"{path}/{key}"
            if key not in WORDING:
                assert_holds(found[key], value, f"{path}/{key}")
    elif isinstance(stored, list):
        assert isinstance(found, list) and len(found) == len(stored), path
        for position, value in enumerate(stored):
            assert_holds(found[position], value, f"{path}/{position}")
    elif isinstance(stored, float):
        tolerance = 1e-3 if "interval" in path else 1e-9
        assert found == pytest.approx(stored, rel=1e-9, abs=tolerance), path
    else:
        assert found == stored, path


@pytest.mark.parametrize("record", sorted((HERE / "records").glob("*.json")), ids=lambda p: p.stem)
def test_a_record_replays(record):
    assert programs.applied(record) == RESULTS["applied"][record.stem]


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_gives_the_same_record(name):
    code, output = rocviz_command(f"select {COMMANDS[name]} --json")
    assert code == 0
    stored = (HERE / "records" / f"{name}.json").read_text(encoding="utf-8")
    assert_holds(json.loads(output), json.loads(stored))


@pytest.mark.parametrize("name", COMMANDS)
def test_exported_code_flags_the_same_rows(name, tmp_path):
    assert programs.exported_flags(COMMANDS[name], tmp_path) == RESULTS["exported"][name]


@pytest.mark.parametrize("name", RESULTS["calls"])
def test_a_decision_has_the_same_attributes(name, tmp_path):
    assert_holds(programs.attributes(programs.calls()[name], tmp_path), RESULTS["calls"][name])


def test_a_decision_is_shown_and_saved_in_every_documented_way(tmp_path):
    decision = rocviz.select(**programs.calls()["readme"])
    stored = json.loads((HERE / "records" / "threshold.json").read_text(encoding="utf-8"))
    assert_holds(decision.to_dict()["picks"], stored["picks"])
    assert json.loads(decision.to_json()) == decision.to_dict()
    assert decision.warnings == decision.to_dict()["warnings"]
    assert "forest" in decision.sentence
    assert str(decision).split()[:5] == decision.sentence.split()[:5]
    assert "forest" in decision._repr_html_()
    for figure in (decision.figure(), decision.map_figure()):
        assert "forest" in figure.to_json()
    texts = {"json": decision.to_json(), "py": decision.to_python(), "sql": decision.to_sql()}
    for suffix, text in texts.items():
        decision.save(path := tmp_path / f"decision.{suffix}")
        assert path.read_text(encoding="utf-8").strip() == text.strip()
    decision.save(str(tmp_path / "report.html"))
    for report in (decision.to_html(), (tmp_path / "report.html").read_text(encoding="utf-8")):
        assert "<html" in report and "forest" in report


def test_bad_input_is_a_value_error_and_exits_with_2():
    assert issubclass(rocviz.InputError, ValueError)
    with pytest.raises(rocviz.InputError):
        rocviz.select([1, 1], [0.2, 0.4])
    assert rocviz_command("select scores.csv --prior 2") == (2, "")


def test_the_data_sets_are_listed_with_their_credits():
    assert "spambase" in rocviz_command("data list")[1]
    assert "Hopkins" in rocviz_command("data list spambase")[1]


def test_the_tree_and_the_wrapper_learn_the_same():
    assert_holds(programs.learners(), RESULTS["learners"])
