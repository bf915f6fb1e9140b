"""Reading the precomputed study: claims, filters that stay, downloads, and every window's width."""

import re
from xml.etree import ElementTree

import pandas as pd
from playwright.sync_api import expect

from tests.browser import driver

OVERPRINTED = """() => {
  const texts = [...document.querySelectorAll(".js-plotly-plot text")].filter((t) => t.textContent);
  const boxes = texts.map((text) => [text.textContent, text.getBoundingClientRect()]);
  const meet = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;
  return boxes.flatMap(([words, box], place) =>
    boxes.slice(0, place).filter(([, other]) => meet(box, other)).map(([more]) => [words, more]),
  );
}"""
COLUMNS = """(count) => count === new Set(
  [...document.querySelectorAll(".annotation")]
    .filter((note) => note.textContent.startsWith("Prior ratio"))
    .map((note) => Math.round(note.getBoundingClientRect().left / 30)),
).size"""


def box(page, label):
    return page.get_by_role("combobox", name=label)


def choose(page, label, option):
    driver.choose(page, box(page, label), option, exact=True)
    expect(box(page, label)).to_have_value(option)
    driver.settle(page)


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).first.click()
    return download.value


def test_a_claim_leads_to_its_figure_and_filters_stay(server, page):
    page.goto(f"{server}/study")
    expect(page.get_by_text("The paper's main claim fails here")).to_be_visible()
    page.get_by_role("button", name="Figure 16").click()
    expect(page.locator(".boxlayer .trace")).to_have_count(12 * 6)
    expect(page.get_by_role("heading", level=1)).to_be_in_viewport()
    driver.settle(page)
    choose(page, "Data set", "simulated-3")
    expect(page.locator(".boxlayer .trace")).to_have_count(6)
    choose(page, "FN cost", "3")
    page.wait_for_url("**/*figure-cost-fn=3*")
    page.go_back()
    expect(box(page, "FN cost")).to_have_value("1")
    expect(box(page, "Data set")).to_have_value("simulated-3")

    page.get_by_text("One result", exact=True).click()
    choose(page, "Repeat", "4")
    choose(page, "Prior ratio", "0.5")
    page.get_by_role("link", name="Open in Explore").click()
    expect(page.locator(".live-sentence")).to_be_visible()
    for come_back in (driver.nav_link(page, "Study").click, page.reload):
        come_back()
        expect(box(page, "Repeat")).to_have_value("4")
        expect(box(page, "Prior ratio")).to_have_value("0.5")
        page.wait_for_url("**/study?*result-repeat=4*")

    page.get_by_text("Summary", exact=True).click()
    expect(page.get_by_text("lowest mean regret")).to_be_visible()
    choose(page, "FN cost", "1.5")
    file = downloaded(page, "Data as CSV")
    assert "prior-ratio-all_cost-fn-1.5_split-40-20-40" in file.suggested_filename
    labels = pd.read_csv(file.path())[["metric", "prior_ratio", "cost_fn", "split", "run"]]
    assert labels.iloc[0, :4].tolist() == ["expected", "all", 1.5, "40/20/40"]
    assert "12 simulated sets" in labels["run"][0]


def test_figure_9_fits_any_window_and_is_saved_for_print(server, page):
    page.goto(f"{server}/study?view=figures&figure=9")
    for width, columns in ((820, 2), (1024, 4), (390, 2)):
        page.set_viewport_size({"width": width, "height": 800})
        page.wait_for_function(COLUMNS, arg=columns)
        page.wait_for_function(f"({OVERPRINTED})().length === 0")

    page.reload()  # a phone opens with its sidebar shut
    page.wait_for_function(COLUMNS, arg=2)
    drawing = ElementTree.parse(downloaded(page, "Figure as SVG").path()).getroot()
    assert float(drawing.get("width")) == 7 * 96
    assert float(drawing.get("height")) < 11 * 96
    assert len(re.findall("r² ", "".join(drawing.itertext()))) == 24


def test_no_toolbar_covers_the_tabs_on_a_phone(server, browser):
    page = driver.new_page(browser, driver.PHONE, has_touch=True, is_mobile=True)
    page.goto(f"{server}/sampling?sampling-view=ranking")
    page.get_by_test_id("stDataFrame").tap()
    expect(page.get_by_test_id("stElementToolbar")).to_be_hidden()
    page.get_by_role("tab", name="The paper's claims").tap()
    expect(page.get_by_text("NCE is linear in P(+)").first).to_be_visible()
    page.context.close()
