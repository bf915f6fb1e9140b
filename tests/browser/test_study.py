"""A visitor to a shared server starts a run, reloads, and follows a result into Explore."""

import io
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from rocviz.study.jobs.queue import ticket
from tests.browser import driver

BEHIND_A_PROXY = {"X-Forwarded-For": "127.0.0.1"}


def button(page, name):
    return page.get_by_role("button", name=name).locator("visible=true")


@pytest.fixture
def other_page(browser):
    page = driver.new_page(browser, extra_http_headers=BEHIND_A_PROXY)
    yield page
    page.context.close()


def test_a_run_survives_a_reload_and_belongs_to_its_browser(server, page, other_page):
    page.context.set_extra_http_headers(BEHIND_A_PROXY)
    page.goto(f"{server}/study?view=mismatch")
    page.get_by_text("Quick look").click()
    expect(page.get_by_text(re.compile("Takes (a few|about 1[05]) seconds"))).to_be_visible()
    page.get_by_text("Change the settings").click()
    page.get_by_label("Repeats", exact=True).fill("1")
    page.keyboard.press("Enter")
    driver.settle(page)

    with ticket():
        button(page, "Start").click()
        expect(page.get_by_text("Queued behind 1 run")).to_be_visible()
        other_page.goto(page.url)
        expect(button(other_page, "Cancel")).to_be_disabled()
        expect(button(other_page, "Delete")).to_have_count(0)
        other_page.close()

        page.reload()
        button(page, "Cancel").click()
        button(page, "Resume").click()
        expect(page.get_by_text("Queued behind 1 run")).to_be_visible()
    # The run is at a low priority, so on a busy machine it may take a while.
    expect(page.get_by_test_id("stProgress")).to_have_count(0, timeout=3 * driver.PATIENCE)

    page.get_by_text("The paper's figures").click()
    expect(page.locator(".boxlayer .trace")).to_have_count(6 * 6)
    with page.expect_download() as download:
        button(page, "Data as CSV").click()
    rows = pd.read_csv(io.BytesIO(download.value.path().read_bytes()))
    assert len(rows) == 6 * 4 * 6

    page.get_by_text("One result", exact=True).click()
    rule = page.get_by_test_id("glide-cell-1-0").text_content()
    page.get_by_role("link", name="Open in Explore").click()
    model, threshold = rule.split(" ≥ ")
    expect(page.locator(".live-sentence")).to_contain_text(
        f"Use {model} and flag scores of {threshold} or more"
    )

    driver.nav_link(page, "Study").click()
    button(page, "Delete").click()
    button(page, "Delete for good").click()
    expect(page.get_by_text("came with rocviz")).to_be_visible()


def test_a_second_visitor_joins_an_equal_run_and_keeps_it(server, page, other_page):
    page.context.set_extra_http_headers(BEHIND_A_PROXY)
    page.goto(f"{server}/study?view=method&preset=quick")
    page.get_by_text("Change the settings").click()
    costs = page.get_by_role("textbox", name="FN costs")
    costs.fill("2,5")
    page.keyboard.press("Enter")
    expect(costs).to_have_value("2.5")
    driver.settle(page)
    page.reload()
    expect(costs).to_have_value("2.5")
    other_page.goto(page.url)

    with ticket():
        costs.fill("7,5")  # and no Enter
        button(page, "Start").click()
        expect(button(page, "Cancel")).to_be_enabled()
        button(page, "Details").click()
        expect(page.get_by_text("costs_fn: 7.5")).to_be_visible()

        other_page.get_by_role("textbox", name="FN costs").fill("7.5")
        button(other_page, "Start").click()
        expect(other_page.get_by_text("you have joined their run")).to_be_visible()
        expect(button(other_page, "Cancel")).to_be_disabled()
        expect(button(other_page, "Delete")).to_have_count(0)

        page.reload()
        expect(page.get_by_text("You share this run")).to_be_visible()
        button(page, "Leave").click()
        button(page, "Leave this run").click()
        expect(page.get_by_text("came with rocviz")).to_be_visible()

        expect(button(other_page, "Cancel")).to_be_enabled()
        button(other_page, "Delete").click()
        button(other_page, "Delete for good").click()
        expect(other_page.get_by_text("came with rocviz")).to_be_visible()
