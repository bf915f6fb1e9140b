import csv
import io

import numpy as np
import pytest

import rocviz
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
