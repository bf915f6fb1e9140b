import io
import sys

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

import rocviz
from rocviz.paths import ASSETS
from rocviz.report.pipelines import pipeline_bytes
from rocviz.ui.state.costs import digest
from rocviz.ui.state.tab import Tab
from rocviz.ui.upload.state import SLOT, File, Upload

CASES = pd.read_csv(ASSETS / "examples" / "amounts.csv")
MODELS = ["logistic", "forest", "boosting"]
BY_AMOUNT = {"fn-column": digest("amount")}


def script():
    import streamlit as st

    from rocviz.ui.decide.view import decide_view
    from rocviz.ui.sidebar.source_panel import source_panel

    st.session_state["source"] = source = source_panel()
    if source:
        decide_view(source)


def page_of(table, **query):
    page = AppTest.from_function(script, default_timeout=120)
    file = File("mine.csv", table.to_csv(index=False).encode())
    page.session_state["tab"] = Tab(files={SLOT: Upload(file)})
    page.query_params.update({"data": "upload", "prior": "0.02"} | query)
    return run(page)


def run(changed):
    page = changed.run()
    assert not page.exception
    return page


def named(widgets, words):
    return next(widget for widget in widgets if words in widget.label)


def answer(page):
    return page.subheader[0].value.replace("\\", "").replace("\u2060", "")


def library(table=CASES, **options):
    return rocviz.select(table.fraud, table[MODELS], prior=0.02, **options)


def test_an_amount_is_offered_and_any_cost_can_be_a_column():
    table = CASES.assign(review=2 + CASES.id % 5)
    page = page_of(table, fp="4")
    assert answer(page) == library(cost_fp=4).sentence

    run(named(page.button, "Use it as the cost of a miss").click())
    assert answer(page) == library(cost_fn=table.amount, cost_fp=4).sentence
    assert "amount" not in str(page.query_params)
    assert named(page.metric, "Money")
    assert any("best single threshold" in text.value for text in page.markdown)

    run(named(page.selectbox, "cost of a false alarm").select("review"))
    run(named(page.text_input, "Cost of a catch").input("-1,5"))
    run(named(page.text_input, "Factor on each gain").input("3"))
    costs = {"cost_fn": table.amount, "cost_fp": table.review, "cost_tp": -1.5, "gain_scale": 3}
    assert answer(page) == library(**costs).sentence

    run(named(page.button, "Go back to one cost").click())
    assert answer(page) == library(cost_fp=4, cost_tp=-1.5).sentence
    assert "gain-scale" not in page.query_params


def test_every_fold_works_with_a_cost_for_each_case():
    page = page_of(CASES, fp="4", tp="4", **BY_AMOUNT)
    assert "times amount passes" in answer(page)

    def opened():
        for fold in ("decide-models", "decide-selectors", "luck-bootstrap", "luck-reliability"):
            page.session_state[fold] = True
        return page

    named(run(opened()).button, "Run the bootstrap").click()
    assert not run(opened()).error
    assert any("resamples" in text.value for text in page.markdown)


def test_a_cost_that_gives_the_label_away_offers_its_mean():
    page = page_of(CASES.assign(amount=CASES.amount * CASES.fraud), **BY_AMOUNT)
    assert "gives the label away" in page.error[0].value and not page.subheader
    run(named(page.button, "Use its mean").click())
    run(named(page.button, "No").click())  # is the column a model, since it tells so much?
    mean = float(named(page.text_input, "Cost of a miss").value)
    assert mean == pytest.approx(CASES.amount[CASES.fraud == 1].mean(), rel=1e-5)
    assert answer(page) == library(cost_fn=mean).sentence


def test_a_constant_column_becomes_its_number_and_a_lacking_one_is_named():
    page = page_of(CASES.assign(amount=30), **BY_AMOUNT)
    assert named(page.text_input, "Cost of a miss").value == "30"
    assert answer(page) == library(cost_fn=30).sentence

    page = page_of(CASES.drop(columns="amount"), **BY_AMOUNT)
    assert "lacks a column" in page.toast[0].value and "fn-column" not in page.query_params


def test_an_amount_is_a_feature_too_and_the_scoring_code_passes_it_on(tmp_path, monkeypatch):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"age": rng.normal(40, 9, 900), "amount": rng.lognormal(3, 2, 900)})
    table["shop"] = rng.choice(["web", "till"], 900)
    table["fraud"] = (rng.random(900) < 1 / (1 + np.exp((table.age - 30) / 6))).astype(int)
    page = page_of(table.round(2), models="lr", fp="4", **BY_AMOUNT)
    run(named(page.button, "Features to train on").click())
    page.session_state["decide-scoring"] = True
    assert "times (amount + 4) passes" in answer(run(page))

    [fit] = page.session_state["source"].fits
    assert "amount" in fit.pipeline.feature_names_in_
    rule, scoring = (
        next(block.value for block in page.code if words in block.value)
        for words in ("def flag(", "def flag_cases")
    )
    (tmp_path / "rule.py").write_text(rule)
    (tmp_path / "lr.skops").write_bytes(pipeline_bytes(fit.pipeline))
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    exec(scoring, code := {})
    del sys.modules["rule"]
    twins = pd.DataFrame({"age": 30, "shop": "web", "amount": [0.1, 2000]})
    assert code["flag_cases"](twins).tolist() == [False, True]


def test_the_table_of_thresholds_adds_up_each_cases_own_costs():
    table = CASES[:300].assign(forest=-CASES.forest, amount=CASES.amount - 10)
    weights, positive = 1.0 + table.id % 3, table.fraud == 1
    costs = {"cost_fn": table.amount, "cost_fp": 4, "cost_tp": 1, "loss_scale": 2}
    decision = library(table, weights=weights, lower_is_positive=["forest"], **costs)
    written = pd.read_csv(io.BytesIO(decision.to_bytes(".csv")))
    assert written.expected_cost.tolist() == pytest.approx(decision.curves().expected_cost.tolist())
    for row in written[::9].itertuples():
        scores = table[row.model]
        flags = scores >= row.threshold if row.operator == ">=" else scores <= row.threshold
        of_positives = np.average(np.where(flags, 1, table.amount), weights=weights * positive)
        of_negatives = np.average(8 * flags, weights=weights * ~positive)
        assert row.expected_cost == pytest.approx(0.02 * of_positives + 0.98 * of_negatives)
