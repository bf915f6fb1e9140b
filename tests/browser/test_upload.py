"""Uploading files to the real app, and reading the answer off the page."""

import re

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser import driver
from tests.browser.explore_page import ready, type_value

# By hand: the cut between 0.7 and 0.5 catches 3 of 4 and flags no negative; all 4 need 0.2.
SCORES = (
    "Validación\n\nid;outcome;forest;other\n11;Poor;0,9;0,6\n15;Poor;0,8;0,2\n12;Poor;0,7;0,9\n"
    "18;Good;0,5;0,7\n13;Good;0,4;0,1\n17;Poor;0,3;0,5\n14;Good;0,1;0,8\n16;Good;0,1;0,3\n"
    "19;Good;?;0,4\n"
).encode("cp1252")


def upload(page, name, content, slot="data"):
    file = {"name": name, "mimeType": "text/csv", "buffer": content}
    page.locator(f'[class*="st-key-upload-{slot}-"] input[type="file"]').set_input_files(file)


def open_uploads(page, server):
    page.goto(f"{server}/?data=upload")
    expect(page.get_by_text("Bring your own data")).to_be_visible()


def answer(page):
    return expect(page.locator(".live-sentence"))


def account(page):
    return page.locator(".st-key-upload-account summary")


def test_scores_from_question_to_answer_and_across_pages(page, server, browser):
    open_uploads(page, server)
    upload(page, "mine.csv", SCORES)
    expect(page.locator(".st-key-upload-question table")).to_contain_text("Poor")
    page.get_by_role("button", name="Poor").click()
    answer(page).to_contain_text("Use forest and flag scores of 0.6 or more: on new cases")
    expect(account(page)).to_contain_text("8 rows, 50% positive ('outcome' is 'Poor'), 2 models")
    expect(page.get_by_text("allowing for the luck").first).to_be_visible()
    ready(page)
    type_value(page, "fn", "10")
    answer(page).to_contain_text("0.2 or more: on new cases it catches at least")

    account(page).click()
    expect(page.get_by_text("Dropped 1 row with a missing value: 1 in 'forest'")).to_be_visible()
    page.locator(".st-key-choice-scores").get_by_label("Remove other").click()
    expect(account(page)).to_contain_text("1 model")
    expect(page.get_by_text("'other' (not chosen)")).to_be_visible()

    page.get_by_role("link", name="Learn").first.click()
    expect(account(page)).to_have_count(0)
    page.get_by_role("link", name="Explore").first.click()
    answer(page).to_contain_text("Use forest and flag scores of 0.2 or more")
    assert not any(word in page.url for word in ("mine", "forest", "Poor"))

    other = driver.new_page(browser)
    other.goto(page.url)
    expect(other.get_by_text("Bring your own data")).to_be_visible()
    other.context.close()


def test_features_are_trained_on(page, server):
    """Only `dose` tells the classes apart, and it does so without error."""
    rows = (
        f"P{n},{10 * (n % 2) + n % 7 / 7},{'abc'[n % 3]},{'xy'[n % 5 > 1]},{n % 2}"
        for n in range(90)
    )
    open_uploads(page, server)
    upload(page, "trial.csv", "\n".join(["patient,dose,site,arm,label", *rows]).encode())
    answer(page).to_contain_text(
        re.compile(r"at least 9\d% of positives, and at least 9\d% of its")
    )
    expect(account(page)).to_contain_text("90 rows, 50% positive ('label' is '1'), 3 features")
    expect(page.get_by_text("Possible leakage: 'dose'")).to_be_visible()
    expect(page.locator(".live-assumption")).to_contain_text("wrong for down-sampled")


def test_warnings_and_long_names_hide_neither_the_plot_nor_the_notes(page, server):
    name = "gradient boosting tuned on the whole 2023 cohort with every feature and its squares"
    rows = (f"{n % 2},{n % 2 / 2 + n / 100},{0.5 - n % 2 / 9 + n % 7 / 20}" for n in range(40))
    open_uploads(page, server)
    upload(page, "leaky.csv", "\n".join([f"label,{name},backwards", *rows]).encode())
    expect(page.get_by_text("Possible leakage")).to_be_visible()
    ready(page)
    for part in (".live-sentence", ".live-sliders", ".live-square"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)

    for width in (1366, 900, 340):
        page.set_viewport_size({"width": width, "height": 768})
        expect(page.locator(".live-assumption")).to_contain_text("as measured")
        expect(page.locator(".live-assumption")).to_be_in_viewport(ratio=1)
    # The answer gets shorter, and the sliders must not slide from under the pointer.
    height = page.locator(".live-answer").bounding_box()["height"]
    type_value(page, "prior", "1")
    expect(page.locator(".live-assumption")).not_to_contain_text("assumes")
    assert page.locator(".live-answer").bounding_box()["height"] == height


def test_typed_classifiers_and_errors_stay_text(page, server):
    name = "<img src=x> **B** ![a](http://127.0.0.1:9/a) www.example.org"
    open_uploads(page, server)
    page.get_by_text("Type classifiers").click()
    for fpr, shown in ((name, '[data-testid="stAlert"]'), (0.2, ".live-sentence")):
        page.locator("textarea").fill(f"name,fpr,tpr\nA,0.1,0.3\n{name},{fpr},0.9\nC,0.7,0.95")
        page.get_by_role("button", name="Use this table").click()
        expect(page.locator(shown).first).to_contain_text("<img src=x> **B** ![a](http")
        expect(page.locator(f"{shown} :is(img, a)")).to_have_count(0)
    answer(page).to_contain_text("it catches 90% of positives")
    page.get_by_label("All selectors").check()
    expect(page.get_by_text("on the same rows: Accuracy-Max, F1-Max.")).to_be_visible()


@pytest.mark.skipif(not hasattr(psutil.Process, "io_counters"), reason="needs I/O counters")
def test_a_large_upload_with_test_scores_never_touches_the_disk(page, server):
    content = b"label,score\n" + b"1,0.75\n0,0.25\n0,0.5\n" * 400_000
    process = psutil.Process(server.process.pid)
    open_uploads(page, server)
    upload(page, "large.csv", content)
    answer(page).to_contain_text("0.6 or more")
    page.get_by_text("Add test scores").click()
    before = process.io_counters().write_bytes
    upload(page, "later.csv", content, slot="test")
    expect(account(page)).to_contain_text("1,200,000 test rows")
    assert process.io_counters().write_bytes - before < len(content) / 4


def test_a_code_is_asked_about_and_a_second_file_is_joined(page, server):
    def lines(scores):
        rows = (
            f'{{"id":{n},"y":{-100 if n < 3 else n % 2},"score":{scores(n)}}}' for n in range(30)
        )
        return "\n".join(rows).encode()

    open_uploads(page, server)
    upload(page, "weak.jsonl", lines(lambda n: (n % 7 + n % 2) / 10))
    expect(page.locator(".st-key-upload-question")).to_contain_text("holds '-100' in 3 rows")
    page.get_by_text("Another file").click()
    upload(page, "good.jsonl", lines(lambda n: (n % 5 + 4 * (n % 2)) / 10), slot="more")
    expect(page.get_by_text("weak.jsonl, good.jsonl").first).to_be_visible()
    page.get_by_role("button", name="Yes").click()
    answer(page).to_contain_text("Use good and flag")
    expect(account(page)).to_contain_text("27 rows")
