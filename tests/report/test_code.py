import math
import sqlite3
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rocviz
from rocviz.core.errors import InputError
from rocviz.core.rules.blend import BlendRule
from rocviz.core.rules.classifier import ClassifierRule
from rocviz.core.rules.constant import FLAG_EVERYBODY, FLAG_NOBODY
from rocviz.core.rules.threshold import ThresholdRule
from rocviz.decision.library import decision_from_json
from rocviz.report.code import python_code, sql_code
from tests.brute_force import labelled_scores, rates

NAMES = ["select", 'a"b', "x'); DROP TABLE t; --", "two\nlines", '"""\\', "{model} */ é", "inf"]


def by_python(code, scores):
    module = {}
    exec(code, module)
    return module["flag"](scores).tolist()


def by_sql(code, scores):
    columns = ", ".join('"{}" REAL'.format(name.replace('"', '""')) for name in scores)
    database = sqlite3.connect(":memory:")
    database.execute(f"CREATE TABLE t ({columns})")
    rows = zip(*(np.asarray(values).tolist() for values in scores.values()), strict=True)
    database.executemany(f"INSERT INTO t VALUES ({', '.join('?' * len(scores))})", rows)
    flags = [flag for (flag,) in database.execute(f"SELECT {code} FROM t ORDER BY rowid")]
    database.close()
    return flags


@given(
    labelled_scores(),
    st.permutations(NAMES),
    st.sampled_from(["rocch", "calibrated", "blend"]),
    st.sampled_from([0.1, 0.5, 0.9]),
    st.booleans(),
)
def test_every_export_flags_the_rows_that_were_counted(sample, names, selector, prior, lower):
    labels, scores = sample[0], dict(zip(names, sample[1].values(), strict=False))
    decision = rocviz.select(
        labels, scores, prior=prior, selector=selector, lower_is_positive=names[:lower]
    )
    flags = decision.predict(scores).tolist()
    assert rates(flags, labels) == pytest.approx((decision.pick.fpr, decision.pick.tpr))
    assert by_python(decision.to_python(), scores) == flags
    assert by_sql(decision.to_sql("sqlite"), scores) == flags
    assert decision_from_json(decision.to_json()).pick.rule == decision.pick.rule
    assert "nan" not in str(decision).split()


@pytest.mark.parametrize("operator", [">=", "<="])
def test_neighbouring_floats_fall_on_their_own_sides(operator):
    rng = np.random.default_rng(0)
    wild = rng.uniform(-1, 1, 300) * 10.0 ** rng.integers(-323, 308, 300)
    tiny = rng.uniform(-1, 1, 100) * 1e-305
    infinite = math.inf if operator == ">=" else -math.inf
    edges = [0.35000000000000003, 0.0, 5e-324, sys.float_info.max]
    for threshold in [*wild.tolist(), *tiny.tolist(), *edges, infinite]:
        rule = ThresholdRule("s", operator, threshold)
        around = [
            math.nextafter(threshold, -math.inf),
            threshold,
            math.nextafter(threshold, math.inf),
        ]
        expected = [s >= threshold if operator == ">=" else s <= threshold for s in around]
        assert by_sql(sql_code(rule), {"s": around}) == expected, threshold
        assert by_python(python_code(rule), {"s": around}) == expected


def test_a_blend_is_exported_to_the_last_bit():
    rng = np.random.default_rng(1)
    labels = rng.random(600) < 0.4
    scores = {name: 1 / (1 + np.exp(-1.0 * labels - rng.normal(size=600))) for name in NAMES[:3]}
    blend = rocviz.select(labels, scores, selector="blend").pick.rule.blend
    totals = blend.total(scores)
    for total in totals[:4].tolist():
        for threshold in (total, math.nextafter(total, math.inf)):
            rule = BlendRule(blend, ">=", threshold)
            expected = (totals >= threshold).tolist()
            assert by_sql(sql_code(rule), scores) == expected
            assert by_python(python_code(rule), scores) == expected


def test_float32_scores_are_compared_in_float64():
    rule = ThresholdRule("s", ">=", 0.7)
    assert by_python(python_code(rule), {"s": np.float32([0.7, 0.71])}) == [False, True]


def test_a_missing_score_gets_no_verdict():
    rule, scores = ThresholdRule("s", "<=", 0.5), {"s": [0.1, None]}
    assert by_sql(sql_code(rule), scores) == [1, None]
    with pytest.raises(ValueError, match="missing"):
        by_python(python_code(rule), scores)


@pytest.mark.parametrize(("rule", "verdict"), [(FLAG_NOBODY, False), (FLAG_EVERYBODY, True)])
def test_the_named_rules_ignore_the_scores(rule, verdict):
    scores = {"s": [-math.inf, math.inf]}
    assert by_sql(sql_code(rule), scores) == [verdict] * 2
    assert by_python(python_code(rule), scores) == [verdict] * 2


def test_a_classifier_has_no_code():
    with pytest.raises(InputError, match="Run that classifier"):
        sql_code(ClassifierRule("A"))
