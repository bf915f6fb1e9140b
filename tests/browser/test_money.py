import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import rocviz
from rocviz.core.numbers import parse_share, significant
from rocviz.core.phrases import rule_label
from rocviz.decision.making import decide
from rocviz.decision.options import request_from
from rocviz.paths import ASSETS
from rocviz.ui.sidebar.trained import opening_source
from tests.browser import driver
from tests.browser.explore_page import point_on, ready, sentence, table, type_value

CASES = pd.read_csv(ASSETS / "examples" / "amounts.csv")


def shown(page, *names):
    prior, fn, fp = (page.input_value(f'input[name="{n}-exact"]') for n in ("prior", "fn", "fp"))
    return {"prior": parse_share(f"{prior}%"), names[0]: float(fn), names[1]: float(fp)}


def check_answer(page, decision):
    assert sentence(page) == decision.sentence
    forecast = decision.forecast
    low, high = (significant(end, 2) for end in forecast.intervals["expected_cost"])
    figures = f" {significant(forecast.expected_cost)} a case ({low} to {high})"
    assert figures in page.inner_text(".explore-figures")


def check_row(cells, pick):
    assert cells[0] == rule_label(pick.rule)
    assert float(cells[1].replace("−", "-")) == pytest.approx(pick.expected_cost, rel=0.006)


def test_explore_follows_each_cases_costs_and_hands_them_on(page, server, tmp_path):
    page.goto(f"{server}/?data=upload&prior=0.02&fp=4&tp=4&fn=50")
    page.locator(".st-key-try-amounts-csv button").click()
    page.get_by_role("button", name="Use it as the cost of a miss").click()
    expect(page.locator(".live-square")).to_contain_text("Share of the money caught")
    ready(page)
    scores = CASES[["logistic", "forest", "boosting"]]
    first = rocviz.select(CASES.fraud, scores, cost_fn=CASES.amount, cost_fp=4, cost_tp=4)
    weightless = ((CASES.amount <= 4) & (CASES.fraud == 1)).sum()
    expect(page.locator(".live-assumption")).to_contain_text(f"weigh 0 there: {weightless} of")
    expect(page.get_by_label("Isometrics")).to_have_count(0)

    def library():
        return first.under(**shown(page, "gain_scale", "loss_scale"))

    def check_looked_up():
        """A step is the decision at a slope nearby, so it costs about the same."""
        figures = page.inner_text(".explore-figures")
        cost = float(re.search(r"cost of ([\d.,]+)", figures)[1].replace(",", ""))
        assert cost == pytest.approx(library().forecast.expected_cost, rel=0.1)
        assert re.search(
            r"% .*of positives, with about \d+% of the money at stake, and .*%", sentence(page)
        )

    seen = set()
    for name, start, end in (("prior", 0.29, 0.36), ("fn", 0.5, 0.35), ("fp", 0.5, 0.6)):
        page.mouse.move(*point_on(page, name, start))
        page.mouse.down()
        for share in np.linspace(start, end, 4)[1:]:
            page.mouse.move(*point_on(page, name, share))
            check_looked_up()
            seen.add(sentence(page))
        page.mouse.up()
        ready(page)
        check_answer(page, decision := library())
        check_row(table(page)["best"], decision.pick)
        check_row(table(page)["threshold"], decision.baselines["threshold"])
    assert len(seen) > 5

    with page.expect_download() as download:
        page.get_by_role("button", name="Save as page").click()
    download.value.save_as(saved := tmp_path / "explore.html")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Take it to Decide").click()
    expect(page.locator(".st-key-decide-answer h3")).to_contain_text(decision.sentence[-100:])
    expect(page.locator(".js-plotly-plot").first).to_contain_text("flag above this line")
    driver.settle(page)

    page.goto(saved.as_uri())
    ready(page)
    check_answer(page, decision)
    type_value(page, "fn", "1.5")
    assert sentence(page) != decision.sentence
    check_looked_up()


def test_explore_respects_the_costs_of_right_answers(page, server):
    page.goto(f"{server}/?prior=0.2&fn=9&fp=2&tp=-3&tn=0.5")
    ready(page)
    source = opening_source()

    def check():
        net = shown(page, "cost_fn", "cost_fp")
        costs = {"cost_fn": net["cost_fn"] - 3, "cost_fp": net["cost_fp"] + 0.5}
        request = request_from(costs | {"cost_tp": -3, "cost_tn": 0.5}, net["prior"])
        check_answer(page, decision := decide(source.validation, request, source.test))
        check_row(table(page)["rocch"], decision.pick)

    assert shown(page, "gain", "loss") == {"prior": 0.2, "gain": 12, "loss": 1.5}
    check()
    type_value(page, "fn", "2.9")
    page.wait_for_url("**fn=-0.1&**")
    ready(page)
    check()

    page.goto(f"{server}/?fn=2&tp=3")
    expect(page.get_by_role("alert")).to_contain_text("above that of a true positive")
    page.get_by_role("link", name="Change the costs on Decide").click()
    expect(page.get_by_role("textbox", name="Cost of a catch")).to_have_value("3")
