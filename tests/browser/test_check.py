import json

import numpy as np
import pandas as pd
from playwright.sync_api import expect

import rocviz
from tests.browser import driver
from tests.browser.test_decide import download


def test_from_the_example_to_a_saved_rule_that_flags_too_many(server, page, tmp_path):
    rng = np.random.default_rng(0)
    labels = rng.random(2_000) < 0.1
    scores = rng.normal(2 * labels)
    decision = rocviz.select(labels, {"m": scores}, max_flag_rate=0.1)
    decision.save(tmp_path / "decision.json")
    months = np.repeat(["2026-01-15", "2026-04-15"], 1_000)
    later = pd.DataFrame({"date": months, "m": scores + np.repeat([0, 1.5], 1_000)})
    later.to_csv(tmp_path / "later.csv", index=False)

    page.goto(f"{server}/check")
    verdict = page.locator(".st-key-decide-answer h3")
    expect(verdict).to_contain_text("The rule")
    driver.settle(page)
    page.get_by_text("Check a saved decision").click()
    page.locator(".st-key-decide-folds input[type=file]").first.set_input_files(
        tmp_path / "decision.json"
    )
    expect(page.get_by_text("Does the rule still work?")).to_be_visible()
    driver.settle(page)
    page.locator("input[type=file]").first.set_input_files(tmp_path / "later.csv")
    expect(verdict).to_have_text(decision.check(None, later).sentence)
    expect(page.locator(".js-plotly-plot")).to_contain_text("Clearly off")
    driver.settle(page)
    found = json.loads(download(page, "Figures (JSON)", tmp_path).read_text())
    assert (found["passed"], found["failed_periods"]) == (False, ["2026-04"])
