import csv
import io

import numpy as np
import pytest

import rocviz
from rocviz.cli.main import main
from rocviz.decision.exports import write_file
from tests.brute_force import rates

HOSTILE = "=1+1</script><img src=x onerror=alert(1)>\x1b[2J"
RNG = np.random.default_rng(0)
LABELS = RNG.random(60) < 0.4
SCORES = {HOSTILE: (2 * LABELS + RNG.normal(size=60)).round(1), "p": RNG.random(60).round(2)}


@pytest.fixture(scope="module")
def decision():
    return rocviz.select(
        LABELS, SCORES, lower_is_positive="p", min_sensitivity=0.7, cost_ratio_range=(0.2, 5)
    )


def test_each_row_of_the_thresholds_is_what_its_rule_reaches(decision):
    rows = list(csv.DictReader(io.StringIO(decision.to_bytes(".csv").decode("utf-8-sig"))))
    assert len(rows) == sum(len(set(scores)) for scores in SCORES.values())
    assert {row["model"] for row in rows} == {"'" + HOSTILE, "p"}
    for row in rows:
        scores, threshold = SCORES[row["model"].removeprefix("'")], float(row["threshold"])
        flags = scores >= threshold if row["operator"] == ">=" else scores <= threshold
        assert (float(row["fpr"]), float(row["tpr"])) == pytest.approx(rates(flags, LABELS))
        assert float(row["ppv"]) == pytest.approx(LABELS[flags].mean())
        assert float(row["expected_cost"]) == pytest.approx((flags != LABELS).mean())
        assert (row["npv"] == "") == flags.all()


def test_names_stay_text_in_the_report_the_notebook_and_the_terminal(decision):
    assert decision.pick.model == HOSTILE
    for html in (decision.to_html(), decision._repr_html_()):
        assert "<img src=x" not in html and "&lt;img src=x" in html
    assert "\x1b" not in str(decision)


def test_a_refused_export_leaves_the_file_as_it_was(tmp_path):
    decision = rocviz.select(classifiers={"A": (0.1, 0.6)}, prior=0.5)
    (tmp_path / "rule.py").write_text("mine")
    with pytest.raises(rocviz.InputError, match="no code"):
        decision.save(tmp_path / "rule.py")
    assert (tmp_path / "rule.py").read_text() == "mine"
    with pytest.raises(rocviz.InputError, match="cannot be written"):
        decision.save(tmp_path / "absent" / "report.json")
    assert "Use A" in decision.to_html()
    assert b'"A","",,0.1,0.6' in decision.to_bytes(".csv")


def test_a_chosen_blend_has_its_own_thresholds():
    scores = {
        name: 1.5 * LABELS + np.random.default_rng(k).normal(size=60) for k, name in enumerate("ab")
    }
    blend = rocviz.select(LABELS, scores, selector="blend")
    rows = csv.DictReader(io.StringIO(blend.to_bytes(".csv").decode("utf-8-sig")))
    points = [(float(row["fpr"]), float(row["tpr"])) for row in rows if row["model"] == "blend"]
    assert pytest.approx(rates(blend.predict(scores), LABELS)) in points


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_an_export_that_stops_halfway_leaves_the_old_file_and_nothing_else(tmp_path, fault):
    def write(file):
        file.write(b"model,threshold\n")
        raise fault

    (tmp_path / "old.csv").write_text("mine")
    for name in ("old.csv", "new.csv"):
        with pytest.raises((KeyboardInterrupt, rocviz.InputError)):
            write_file(tmp_path / name, write)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"old.csv": "mine"}


def test_an_export_keeps_a_link_and_who_may_read_the_file(decision, tmp_path):
    (tmp_path / "kept.sql").touch(0o640)
    (tmp_path / "link.sql").symlink_to("kept.sql")
    decision.save(tmp_path / "link.sql", dialect="mysql")
    assert (tmp_path / "kept.sql").read_text() == decision.to_sql("mysql")
    assert (tmp_path / "kept.sql").stat().st_mode & 0o777 == 0o640


def test_the_destination_is_checked_before_the_file_is_read(tmp_path, capsys):
    (tmp_path / "folder.csv").mkdir()
    for place in ("absent/rule.py", "folder.csv"):
        assert main(["select", "unread.csv", "--export", str(tmp_path / place)]) == 2
        assert "cannot be written" in capsys.readouterr().err
