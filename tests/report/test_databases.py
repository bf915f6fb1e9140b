"""Exported code on users' own columns: the SQL in four real databases, and the Python."""

import io
import math
import runpy

import numpy as np
import pandas as pd
import pytest

import rocviz
from rocviz.cli.main import main
from rocviz.core.rules.constant import FLAG_EVERYBODY
from rocviz.core.rules.threshold import ThresholdRule
from rocviz.inputs.conversions import Conversion, Field
from rocviz.report.code import python_code, sql_code
from rocviz.report.code.dialects import is_bare
from tests.by_amount import by_amount
from tests.report import databases
from tests.report.test_code import NAMES, by_python

RULE = ThresholdRule("forest", ">=", 0.516)
YES_NO = {"yes": 1.0, "no": 0.0}

# Each gives the scores 0.516, something less, and none.
FORMS = {
    "percent": (Conversion(Field("p"), percent=True), {"p": ["51.6%", " 7,5 %", ""]}),
    "fractions for percent": (Conversion(Field("p"), percent=True), {"p": [0.516, 0.1, None]}),
    "stray spaces": (Conversion(Field(" for  est")), {" for  est": [0.516, 0.5, None]}),
    "logits": (
        Conversion(Field("b"), "difference", Field("a")),
        {"a": [-0.516, 3.0, None], "b": [0.0, 3.5, 1.0]},
    ),
    "confidence": (
        Conversion(Field("c"), "confidence", Field("class"), YES_NO),
        {"c": [0.516, 0.9, 0.9], "class": [" Yes", "no", None]},
    ),
    "numbered classes": (
        Conversion(Field("c"), "confidence", Field("k"), {"1": 1.0, "0": 0.0}),
        {"c": [0.516, 0.9, 0.9], "k": [1.0, 0.0, None]},
    ),
    "words": (
        Conversion(Field("risk"), "words", words={"it's \\high": 1.0, "low": 0.0}),
        {"risk": ["It's \\high", "low", "NA"]},
    ),
    "limits and codes": (
        Conversion(Field("x"), below=0.0, above=200.0, missing=(999.0,)),
        {"x": ["≥100", "<LOD", "999"]},
    ),
}
MISFITS = {
    "text for numbers": (Conversion(Field("forest")), {"forest": ["51.6%"]}),
    "percent without its sign": (FORMS["percent"][0], {"p": ["51.6"]}),
    "a word for percent": (FORMS["percent"][0], {"p": ["high"]}),
    "an unknown word": (FORMS["words"][0], {"risk": ["medium"]}),
    "an absent column": (Conversion(Field("forest")), {"other": [0.9]}),
    "an absent quoted column": (Conversion(Field("The Forest")), {"other": [0.9]}),
    "an absent percent column": (Conversion(Field("NA"), percent=True), {"other": [0.9]}),
    "another model's rows": (
        Conversion(Field("score"), rows={"model": "forest"}),
        {"model": ["lr"], "score": [0.9]},
    ),
}


@pytest.fixture(scope="module", params=["sqlite", "duck", "postgres", "mariadb"])
def database(request):
    with getattr(databases, request.param)() as opened:
        yield opened


def assert_flags(database, write, expected, *, portable=True):
    """In the database's dialect; and by default too, unless that tells MySQL to stop."""
    assert database.flags(write(database.dialect)) == expected
    if portable or database.dialect != "mysql":
        assert database.flags(write(None)) == expected
    else:
        with pytest.raises(database.error, match="mysql dialect"):
            database.flags(write(None))


@pytest.mark.parametrize("operator", [">=", "<="])
def test_a_threshold_is_exact_and_a_gap_gets_no_verdict(database, operator):
    gaps = [None] if database.dialect == "mysql" else [None, math.nan]
    for threshold in [
        0.0,
        -0.35000000000000003,
        1e-300,
        *np.random.default_rng(0).random(5).tolist(),
    ]:
        around = [math.nextafter(threshold, -1), threshold, math.nextafter(threshold, 1)]
        database.load({"forest": around + gaps})
        rule = ThresholdRule("forest", operator, threshold)
        expected = ([0, 1, 1] if operator == ">=" else [1, 1, 0]) + [None] * len(gaps)
        assert_flags(database, lambda dialect, rule=rule: sql_code(rule, None, dialect), expected)


def test_single_floats_and_whole_numbers_are_compared_as_doubles(database):
    rule = ThresholdRule("forest", ">=", 0.7)
    for kind, cells in (("FLOAT4", [float(np.float32(0.7)), 0.75]), ("INTEGER", [0, 1])):
        database.load({"forest": cells}, kind)
        assert_flags(database, lambda dialect: sql_code(rule, None, dialect), [0, 1])
    assert_flags(database, lambda dialect: sql_code(FLAG_EVERYBODY, None, dialect), [1, 1])


@pytest.mark.parametrize("name", [*NAMES[:-1], "random forest", "LR", "user", "a`b", "true"])
def test_a_name_that_needs_quoting_is_read_or_stops_the_query(database, name):
    database.load({name: [0.9, 0.1]})
    rule = ThresholdRule(name, ">=", 0.5)
    assert_flags(database, lambda dialect: sql_code(rule, None, dialect), [1, 0], portable=False)


def test_every_keyword_that_stands_bare_names_its_column(database):
    listing = {
        "duckdb": "SELECT keyword_name FROM duckdb_keywords()",
        "postgres": "SELECT word FROM pg_get_keywords()",
        "mysql": "SELECT word FROM information_schema.keywords",
        "sqlite": "VALUES ('abort'), ('glob'), ('indexed'), ('raise'), ('rowid'), ('isnull')",
    }
    words = [word for (w,) in database.run(listing[database.dialect]) if is_bare(word := w.lower())]
    columns = ", ".join(f"7 AS {database.quote}{word}{database.quote}" for word in words)
    found = database.run(
        f"SELECT {', '.join(f'+{w} + 0' for w in words)} FROM (SELECT {columns}) t"
    )
    assert set(found[0]) == {7}


def test_a_blend_flags_the_same_rows(database):
    rng = np.random.default_rng(1)
    labels = rng.random(200) < 0.4
    scores = {name: (labels + rng.normal(size=200)).tolist() for name in ("lr", "forest")}
    decision = rocviz.select(labels, scores, selector="blend")
    assert decision.pick.kind == "blend"
    database.load(scores)
    assert_flags(database, decision.to_sql, decision.predict(scores).tolist())


@pytest.mark.parametrize("form", FORMS)
def test_the_sql_fits_the_users_own_columns(database, form):
    conversion, columns = FORMS[form]
    database.load(columns)
    assert_flags(
        database,
        lambda dialect: sql_code(RULE, {"forest": conversion}, dialect),
        [1, 0, None],
        portable=form == "logits",
    )


@pytest.mark.parametrize("form", MISFITS)
def test_the_sql_refuses_any_other_input(database, form):
    conversion, columns = MISFITS[form]
    database.load(columns)
    for dialect in (None, database.dialect):
        with pytest.raises(database.error):
            database.flags(sql_code(RULE, {"forest": conversion}, dialect))


@pytest.mark.parametrize("form", FORMS)
def test_the_python_fits_the_users_own_columns(form):
    conversion, columns = FORMS[form]
    code = python_code(RULE, {"forest": conversion})
    assert by_python(code, {name: cells[:2] for name, cells in columns.items()}) == [True, False]
    with pytest.raises(ValueError, match=r"missing|not one of"):
        by_python(code, columns)


@pytest.mark.parametrize("form", MISFITS)
def test_the_python_refuses_any_other_input(form):
    conversion, columns = MISFITS[form]
    with pytest.raises((ValueError, KeyError)):
        by_python(python_code(RULE, {"forest": conversion}), columns)


def test_the_python_reads_a_long_table_and_a_vector():
    code = python_code(RULE, {"forest": Conversion(Field("score"), rows={"model": "forest"})})
    long = {"model": ["lr", "Forest", "forest"], "score": [0.9, 0.9, 0.1]}
    assert by_python(code, long) == [False, True, False]
    assert by_python(code, {" Forest": [0.9, 0.1]}) == [True, False]
    code = python_code(RULE, {"forest": Conversion(Field("p", 1))})
    assert by_python(code, {"p": ["[0.1, 0.9]", [0.9, 0.1]]}) == [True, False]


def test_an_unknown_dialect_and_names_that_no_default_can_quote_are_refused():
    with pytest.raises(rocviz.InputError, match="postgres, mysql"):
        sql_code(RULE, None, "oracle")
    with pytest.raises(rocviz.InputError, match="Choose your database"):
        sql_code(ThresholdRule('x\\"; SELECT 1; --', ">=", 0.5))


def test_a_rule_by_expected_saving_flags_the_same_rows(database):
    rng = np.random.default_rng(2)
    labels, amounts = rng.random(1_000) < 0.3, rng.lognormal(2, 1.5, 1_000)
    scores = {"forest": 2 * labels + rng.normal(size=1_000)}
    decision = by_amount(labels, scores, amounts)
    assert decision.pick.kind == "expected-saving"
    database.load({"forest": scores["forest"].tolist(), "cost_fn": [None, *amounts[1:].tolist()]})
    expected = decision.predict(scores, cost_fn=amounts).tolist()
    assert_flags(database, decision.to_sql, [None, *expected[1:]])


def uploads():
    rng = np.random.default_rng(3)
    labels = rng.random(200) < 0.3
    logits = rng.normal(2 * labels - 1)
    chance = (1 / (1 + np.exp(-logits))).round(3)
    return 1 * labels, {
        "percent": {"score": [f"{100 * p:.1f}%" for p in chance]},
        "stray spaces": {"my  score ": chance},
        "logits": {"logit_0": (-logits / 2).round(3), "logit_1": (logits / 2).round(3)},
        "confidence": {
            "prediction_label": 1 * (chance > 0.5),
            "prediction_score": np.maximum(chance, 1 - chance).round(3),
        },
        "long": {"id": np.arange(200) % 100, "model": np.repeat(["a", "b"], 100), "score": chance},
    }


@pytest.mark.parametrize("form", uploads()[1])
def test_from_a_file_the_exports_flag_what_apply_does(form, tmp_path, monkeypatch, capsys):
    labels, forms = uploads()
    table = pd.DataFrame(
        forms[form] | {"label": np.tile(labels[:100], 2) if form == "long" else labels}
    )
    monkeypatch.chdir(tmp_path)
    table.to_csv("own.csv", index=False)
    assert main(["select", "own.csv", "--export", "d.json", "--export", "rule.py"]) == 0
    capsys.readouterr()
    main(["apply", "d.json", "own.csv"])
    flags = (pd.read_csv(io.StringIO(capsys.readouterr().out)).flagged == 1).tolist()
    assert 0 < sum(flags) < 100 and runpy.run_path("rule.py")["flag"](table).tolist() == flags
    code = rocviz.load("d.json").to_sql()
    with databases.sqlite() as database:
        database.load(table.to_dict("list"))
        if form != "long":
            assert database.flags(code) == flags
            return
        assert "A long table does not fit" in code
        with pytest.raises(database.error, match="no such column"):
            database.flags(code)
