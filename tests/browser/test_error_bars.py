import json

from playwright.sync_api import expect

from tests.browser import driver
from tests.browser.test_decide import download, fill


def test_error_bars_reach_the_record_and_go_when_the_question_changes(server, page, tmp_path):
    page.goto(f"{server}/decide")
    for title, content in (
        ("Do the models' AUCs really differ?", "Paired DeLong test"),
        ("Can the scores be read as probabilities?", "After calibration"),
        ("Would other rows have picked the same rule?", "Run the bootstrap"),
    ):
        page.get_by_text(title).click()
        page.get_by_text(content).first.wait_for()
        driver.settle(page)
    page.get_by_role("button", name="Run the bootstrap").click()
    page.get_by_text("Chosen afresh on 200 resamples").wait_for()
    driver.settle(page)

    record = json.loads(download(page, "Decision record", tmp_path).read_text())
    expect(page.get_by_text(record["bootstrap"]["verdict"])).to_be_visible()
    assert len(record["comparisons"]) == 3

    fill(page, "Cost of a miss", 7)
    page.get_by_text("Chosen afresh").wait_for(state="detached")
