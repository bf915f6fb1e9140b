"""The pages act on what they show: after Back, a reload, a download or a lost connection."""

import json
import re
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import numpy as np
from playwright.sync_api import expect

import rocviz
from rocviz.core.numbers import parse_number
from tests.browser import decide_page, driver, explore_page

RNG = np.random.default_rng(1)
LABELS = RNG.random(400) < 0.3
SCORES = {
    name: (1 / (1 + np.exp(1 - gap * LABELS - RNG.normal(size=400)))).round(4)
    for name, gap in (("secret", 1), ("net", 2))
}
SPY_ON_SOCKETS = """
window.sockets = [];
window.WebSocket = class extends WebSocket {
  constructor(...given) { super(...given); sockets.push(this); }
};
"""


def csv(name, **columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    text = "\n".join(",".join(map(str, row)) for row in rows)
    return {"name": name, "mimeType": "text/csv", "buffer": text.encode()}


def upload(page, models=tuple(SCORES)):
    file = csv("mine.csv", label=LABELS.astype(int), **{name: SCORES[name] for name in models})
    page.get_by_test_id("stSidebar").locator('input[type="file"]').first.set_input_files(file)


def box(page, label):
    return page.get_by_role("textbox", name=label)


def enter(page, label, text):
    box(page, label).fill(text)
    box(page, label).press("Enter")


def answers(page, **options):
    return decide_page.agrees_with_library(page, LABELS, SCORES, **options)


def arrives(page, path, query):
    page.wait_for_url(lambda url: urlsplit(url).path == path and query_of(url) == query)
    driver.settle(page)


def query_of(url):
    return dict(parse_qsl(urlsplit(url).query))


def downloaded(page, label):
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    return Path(started.value.path()).read_text(encoding="utf-8")


@contextmanager
def network_cut(page):
    page.context.set_offline(True)
    page.evaluate("sockets.forEach((socket) => socket.close())")
    expect(page.get_by_test_id("stApp")).not_to_have_attribute(
        "data-test-connection-state", "CONNECTED"
    )
    yield
    page.context.set_offline(False)


def choose(page, label, option):
    driver.choose(page, page.get_by_role("combobox", name=label, exact=True), option)


def test_a_download_holds_what_was_just_typed_and_a_copied_address_the_rest(server, page):
    page.goto(f"{server}/decide?data=upload")
    upload(page)
    answers(page)
    expect(page.get_by_test_id("stMain").get_by_text("mine.csv").first).to_be_visible()

    for cost in (100, 0.5):
        box(page, "Cost of a miss").fill(str(cost))
        record = json.loads(downloaded(page, "Decision record"))
        assert record["pick"] == rocviz.select(LABELS, SCORES, cost_fn=cost).to_dict()["pick"]
    page.get_by_text("Word the report").click()
    box(page, "Cost of a miss").fill("7")
    box(page, "Title").fill("Just typed")
    report = downloaded(page, "Report")
    assert all(words in report for words in ("DeLong", "a miss costs 7", "Just typed"))

    page.get_by_text("Today's rule, and").click()
    choose(page, "Model in use today", "secret")
    enter(page, "Its threshold", "0,25")
    page.wait_for_url(re.compile("current-threshold=0.25"))
    assert "secret" not in page.url

    link = page.url
    page.goto("about:blank")
    page.goto(link)
    upload(page, ("net", "secret"))  # the reader's columns stand in another order
    answers(page, cost_fn=7)
    expected = rocviz.select(LABELS, SCORES, cost_fn=7, current=("secret", 0.25)).to_dict()
    record = json.loads(downloaded(page, "Decision record"))
    assert (record["current"], record["baselines"]) == (expected["current"], expected["baselines"])


def test_decide_takes_from_explore_what_was_set_and_always_means_expected_cost(server, page):
    page.goto(f"{server}/?data=upload&metric=normalized")
    upload(page)
    explore_page.ready(page)
    explore_page.type_value(page, "prior", "20,5")
    page.wait_for_url(re.compile("prior=0.205"))
    driver.nav_link(page, "Decide").click()
    answers(page, prior=0.205)

    page.get_by_text("Limits:").click()
    enter(page, "Greatest FPR", "20")
    guaranteed = answers(page, prior=0.205, max_fpr=0.2)
    assert guaranteed.request.aim == "sensitivity"  # the untouched sliders gave no cost
    page.get_by_role("radio", name="As measured").click()
    assert answers(page, prior=0.205, max_fpr=0.2, confidence=None).pick != guaranteed.pick
    enter(page, "Cost of a miss", "1")
    limited = {"prior": 0.205, "max_fpr": 0.2, "confidence": None, "cost_fn": 1}
    answers(page, **limited)
    expect(page.get_by_role("radio", name="Cost", exact=True)).to_be_checked()
    page.get_by_role("radio", name="Sensitivity").click()
    answers(page, **limited, aim="sensitivity")

    page.get_by_text("Today's rule, and").click()
    selector = page.get_by_role("combobox", name="Selector")
    expect(selector).to_have_value("One model and a threshold")
    choose(page, "Selector", "Blend")
    answers(page, **limited, aim="sensitivity", selector="blend")
    enter(page, "Greatest FPR", "")
    answers(page, prior=0.205, selector="blend")
    enter(page, "Prior", "2,5")
    answers(page, prior=0.025, selector="blend")


def test_the_browser_reads_typed_numbers_as_python_does(server, page):
    page.goto(f"{server}/learn")
    typed = ["0,3", "1,5", "1,500", "0,300", "12,345.5", " 2e-3", "−2", ".5", "5."]
    refused = ["", "1,2,3", "0x10", "1.000,5"]
    read = page.evaluate(
        """async (texts) => {
          const { parseNumber } = await import("/rocviz-files/0/format.js");
          return texts.map(parseNumber).map((number) => (Number.isNaN(number) ? null : number));
        }""",
        typed + refused,
    )
    assert read == [*map(parse_number, typed), *[None] * len(refused)]


def test_each_step_back_restores_a_whole_view(server, page):
    page.goto(server)
    explore_page.ready(page)
    page.wait_for_url(re.compile("prior="))
    opening, sentence = query_of(page.url), explore_page.sentence(page)
    explore_page.type_value(page, "prior", "5")
    page.wait_for_url(re.compile("prior=0.05"))
    explore_page.ready(page)
    first = query_of(page.url)
    for _ in range(6):
        page.locator('input[name="fn"]').press("ArrowRight")
        explore_page.ready(page)
    driver.settle(page)
    nudged = query_of(page.url)
    assert nudged["fn"] != first["fn"]
    driver.nav_link(page, "Decide").click()
    arrives(page, "/decide", nudged)
    enter(page, "Cost of a false alarm", "3")
    arrives(page, "/decide", nudged | {"fp": "3"})

    page.go_back()
    expect(box(page, "Cost of a false alarm")).to_have_value("")
    arrives(page, "/decide", nudged)
    page.go_back()
    expect(page.locator('input[name="fn-exact"]')).to_have_value(nudged["fn"])
    arrives(page, "/", nudged)
    page.go_back()
    expect(page.locator('input[name="fn-exact"]')).to_have_value(first["fn"])
    arrives(page, "/", first)
    page.go_back()
    expect(page.locator(".live-sentence")).to_have_text(sentence)
    arrives(page, "/", opening)
    assert page.evaluate("navigation.currentEntry.index") == 0
    page.go_forward()
    expect(page.locator('input[name="prior-exact"]')).to_have_value("5")


def test_the_sidebar_shows_the_data_in_use_after_each_change_of_page(server, page):
    def shows_the_data(landmark):
        expect(page.get_by_text(landmark, exact=True)).to_be_visible()
        driver.settle(page)
        expect(page.get_by_role("combobox", name="Data set")).to_have_value("Heart disease")
        expect(box(page, "Seed")).to_have_value("4")

    page.goto(f"{server}/?seed=4&prior=0.1")
    explore_page.ready(page)
    driver.nav_link(page, "Decide").click()
    shows_the_data("What it will do")
    driver.nav_link(page, "Check").click()
    shows_the_data("Forecast against observed")
    page.go_back()
    shows_the_data("What it will do")


def test_files_and_conditions_last_through_other_pages_and_a_reload(server, page):
    page.goto(f"{server}/decide?data=upload")
    upload(page)
    answers(page)
    page.get_by_text("Ranges:").click()
    page.locator('.st-key-decide input[type="file"]').set_input_files(csv("new.csv", **SCORES))
    estimate = page.get_by_role("button", name="Use as the prior")
    expect(estimate).to_be_visible()
    driver.settle(page)

    box(page, "Cost of a miss").fill("4")
    driver.nav_link(page, "Learn").click()
    expect(page.locator(".lesson")).to_be_visible()
    driver.settle(page)
    page.reload()
    expect(page.locator(".lesson")).to_be_visible()
    driver.nav_link(page, "Decide").click()
    answers(page, cost_fn=4)
    expect(estimate).to_be_visible()
    page.reload()
    answers(page, cost_fn=4)
    expect(estimate).to_be_visible()


def test_a_lesson_touched_during_a_network_cut_carries_on(server, page):
    page.add_init_script(SPY_ON_SOCKETS)
    page.goto(f"{server}/learn")
    expect(page.locator('.lesson[data-lesson="1"]')).to_be_visible()
    driver.settle(page)
    with network_cut(page):
        page.locator('button[name="next"]').dispatch_event("click")
    expect(page.locator('.live[data-settled="true"] .lesson[data-lesson="2"]')).to_be_visible()


def test_after_a_restart_a_lesson_carries_on_and_a_lost_upload_is_named(page):
    port, lesson = driver.free_port(), page.context.new_page()
    with driver.serving(port=port) as server:
        page.goto(f"{server}/?data=upload&prior=0.1&fn=4")
        upload(page)
        explore_page.ready(page)
        driver.settle(page)
        lesson.goto(f"{server}/learn")
        expect(lesson.locator('.lesson[data-lesson="1"]')).to_be_visible()
        driver.settle(lesson)
    lesson.locator('button[name="next"]').dispatch_event("click")

    with driver.serving(port=port):
        turned = lesson.locator('.live[data-settled="true"] .lesson[data-lesson="2"]')
        expect(turned).to_be_visible()
        driver.nav_link(page, "Decide").click()
        page.wait_for_url(re.compile("/decide"))
        expect(page.get_by_text("Your upload, mine.csv, has gone")).to_be_visible()
        driver.settle(page)
        expect(page.locator(".st-key-decide-answer")).to_have_count(0)
        assert query_of(page.url) == {"data": "upload", "prior": "0.1", "fn": "4"}
        upload(page)
        answers(page, prior=0.1, cost_fn=4)


def test_studys_filters_and_form_last_through_explore_back_and_a_reload(server, page):
    def shows_what_was_chosen():
        expect(page.get_by_role("combobox", name="Repeat", exact=True)).to_have_value("2")
        expect(box(page, "FN costs")).to_have_value("1.5")
        driver.settle(page)

    page.goto(f"{server}/study?view=result")
    page.get_by_text("Change the settings").click()
    enter(page, "FN costs", "1,5")
    expect(box(page, "FN costs")).to_have_value("1.5")
    choose(page, "Repeat", "2")
    page.wait_for_url(re.compile("repeat=2"))
    shows_what_was_chosen()

    page.get_by_role("link", name="Open in Explore").click()
    explore_page.ready(page)
    page.go_back()
    shows_what_was_chosen()
    page.reload()
    shows_what_was_chosen()

    page.get_by_role("radio", name="The paper's figures").click()
    expect(page.get_by_role("combobox", name="Figure")).to_be_visible()
    driver.settle(page)
    choose(page, "FN cost", "1.5")
    page.wait_for_url(re.compile("figure-cost-fn=1.5"))
    driver.settle(page)
    driver.nav_link(page, "Explore").click()
    explore_page.ready(page)
    driver.nav_link(page, "Study").click()
    expect(page.get_by_role("combobox", name="FN cost", exact=True)).to_have_value("1.5")
