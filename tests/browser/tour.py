"""A short visit to a dashboard, wherever it runs: behind a proxy, from a wheel or in the image."""

import numpy as np
from playwright.sync_api import expect

from tests.browser import driver, explore_page

PAGES = ("", "decide", "check", "learn", "study", "sampling")


def scores_csv(rows, model, seed=0):
    """A file of scores for one model, about 11 bytes a row."""
    rng = np.random.default_rng(seed)
    labels = rng.integers(2, size=rows)
    scores = 1 / (1 + np.exp(1 - 2 * labels - rng.normal(size=rows)))
    lines = map("{},{:.6f}".format, labels.tolist(), scores.tolist())
    return "\n".join([f"label,{model}", *lines]).encode()


def open_every_page(page, address):
    """Each page, by its direct link, draws its content and has all the files that it asks for."""
    missing = []

    def note_missing(answer):
        # From a page's own address, Streamlit finds its root by trying `_stcore` paths in turn.
        if answer.status >= 400 and "/_stcore/" not in answer.url:
            missing.append(answer.url)

    page.on("response", note_missing)
    for name in PAGES:
        page.goto(f"{address}/{name}")
        expect(page.locator(".js-plotly-plot, .live svg, .st-key-claims").first).to_be_visible()
        driver.settle(page)
        link = driver.nav_link(page, (name or "explore").capitalize())
        expect(link).to_have_attribute("aria-current", "page")
    assert not missing


def drag_the_prior(page):
    """On Explore, the answer changes during the drag, and Python hears of the release."""
    explore_page.ready(page)
    before, address = explore_page.sentence(page), page.url
    page.mouse.move(*explore_page.point_on(page, "prior", 0.5))
    page.mouse.down()
    page.mouse.move(*explore_page.point_on(page, "prior", 0.2), steps=3)
    expect(page.locator(".live-sentence")).not_to_have_text(before)
    page.mouse.up()
    page.wait_for_url(lambda url: url != address and "prior=" in url)


def upload_scores(page, rows):
    """On Explore, the answer comes to name the model of an uploaded file."""
    page.get_by_text("Your own", exact=True).click()
    file = {"name": "scores.csv", "mimeType": "text/csv", "buffer": scores_csv(rows, "brought")}
    page.locator('input[type="file"]').first.set_input_files(file)
    expect(page.locator(".live-sentence")).to_contain_text("brought")
