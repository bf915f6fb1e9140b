import csv
import io
import json

import numpy as np
import pytest
from playwright.sync_api import expect

from rocviz.cli.main import main
from tests.browser import decide_page, driver

MODEL = "**net** <b>|[x](y)"
RNG = np.random.default_rng(0)
LABELS = RNG.random(500) < 0.3
SCORES = {
    name: (1 / (1 + np.exp(1 - gap * LABELS - RNG.normal(size=500)))).round(4)
    for name, gap in ((MODEL, 2), ("lr", 1))
}


def fill(page, label, value):
    box = page.get_by_role("textbox", name=label)
    box.fill(str(value))
    box.press("Enter")


def shows(page, **options):
    return decide_page.agrees_with_library(page, LABELS, SCORES, **options)


def download(page, label, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


def test_from_an_upload_to_a_record_that_apply_replays(server, page, tmp_path, capsys):
    data = tmp_path / "scores.csv"
    rows = zip(LABELS.astype(int), *SCORES.values(), strict=True)
    data.write_text(f"label,{MODEL},lr\n" + "".join(f"{y},{a},{b}\n" for y, a, b in rows))
    page.goto(f"{server}/decide?data=upload&fn=4")
    page.locator('input[type="file"]').first.set_input_files(data)
    shows(page, cost_fn=4)
    expect(page.get_by_text("case-control")).to_be_visible()

    fill(page, "Prior", 5)
    shows(page, prior=0.05, cost_fn=4)
    page.get_by_text("Limits:").click()
    fill(page, "Least sensitivity", 90)
    decision = shows(page, prior=0.05, cost_fn=4, min_sensitivity=0.9)
    assert decision.pick.model == MODEL
    expect(page.get_by_text("The limit on sensitivity binds")).to_be_visible()
    expect(page.get_by_text("allowed by the limits")).to_be_visible()

    fill(page, "Least PPV", 80)
    expect(page.get_by_text("These limits conflict")).to_be_visible()
    offer = page.get_by_role("button", name="Accept a PPV")
    eased = offer.inner_text().split()[-1]
    offer.click()
    shows(page, prior=0.05, cost_fn=4, min_sensitivity=0.9, min_ppv=eased)

    page.get_by_text("Would other rows have picked").click()
    page.get_by_role("button", name="Run the bootstrap").click()
    expect(page.get_by_text("Chosen afresh")).to_be_visible()
    driver.settle(page)

    saved = download(page, "Decision record", tmp_path)
    record = json.loads(saved.read_text())
    pick = record["pick"]
    assert record["bootstrap"]["deployed"] == "limits"
    assert pick == decision.to_dict()["pick"]
    assert main(["apply", str(saved), str(data)]) == 0
    replayed = csv.DictReader(io.StringIO(capsys.readouterr().out))
    flagged = np.array([row["flagged"] == "1" for row in replayed])
    assert [flagged[~LABELS].mean(), flagged[LABELS].mean()] == pytest.approx(
        [pick["fpr"], pick["tpr"]]
    )

    # The fixture fails on any request to another host, so the report must stand alone.
    page.get_by_text("Word the report").click()
    for label, words in (("Title", "Cards"), ("Currency", "$"), ("Word for a positive", "fraud")):
        page.get_by_role("textbox", name=label).fill(words)
    page.goto(download(page, "Report", tmp_path).as_uri())
    expect(page.locator("#summary h1")).to_have_text("Cards")
    expect(page.locator(".action")).to_have_text(
        decision.sentence.replace("positives", "fraud cases")
    )
    expect(page.locator("#saving")).to_contain_text("$")
    expect(page.locator("figure svg[role=img]")).to_have_count(2)
