"""Saved pages, the report and a notebook's view, from a file and with the network off."""

import io
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageFilter
from playwright.sync_api import expect

import rocviz
from rocviz.core.phrases import rule_label
from rocviz.ui.learn.content import lessons_page
from rocviz.ui.learn.lessons import LESSONS, example, scores
from rocviz.ui.sidebar.trained import opening_source
from tests.browser import driver
from tests.browser.explore_page import point_on, ready, sentence, table
from tests.browser.saved import LABELS, MODEL, SCORES, rule_at

FRAME = {"width": 900, "height": 600}
CONDITIONS = [(0.3, 1), (0.05, 12), (0.6, 2.5), (0.002, 40)]
OVERFLOW = "['Width', 'Height'].map((side) => document.body.parentNode[`scroll${side}`])"


@pytest.fixture(scope="module")
def lessons(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "lessons.html"
    path.write_text(lessons_page(example.made_up(), 1, {3: {"fn": 2.0}}), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def explore(browser, server, tmp_path_factory):
    page = driver.new_page(browser)
    page.goto(f"{server}/?seed=0")
    ready(page)
    page.fill('[name="fp-exact"]', "2")
    with page.expect_download() as download:
        page.click('[name="save"]')
    assert "It holds no rows" in page.inner_text(".live-saved")
    download.value.save_as(path := tmp_path_factory.mktemp("saved") / "explore.html")
    page.context.close()
    return path


def open_offline(page, path, query=""):
    assert path.stat().st_size < 1_000_000
    page.context.set_offline(True)
    page.goto(path.as_uri() + query)


def set_conditions(page, prior, fn):
    for name, value in (("prior", 100 * prior), ("fn", fn)):
        page.locator(f'[name="{name}-exact"]').fill(f"{value:g}")
        page.locator(f'[name="{name}-exact"]').press("Enter")


def assert_row(cells, pick):
    assert cells[0] == rule_label(pick.rule)
    costs = [point.expected_cost for point in (pick, pick.test) if point]
    for cell, cost in zip(cells[1:], costs, strict=False):
        assert float(cell) == pytest.approx(cost, abs=0.51 * 10 ** -len(cell.partition(".")[2]))


def test_a_saved_explore_says_what_the_library_does(page, explore):
    source = opening_source()
    rows, test = source.validation.sample, source.test.sample
    open_offline(page, explore)
    assert page.input_value('[name="fp-exact"]') == "2"
    for prior, fn in CONDITIONS:
        set_conditions(page, prior, fn)
        stated = {"prior": prior, "cost_fn": fn, "cost_fp": 2, "test": (test.labels, test.scores)}
        decision, shown = rocviz.select(rows.labels, rows.scores, **stated), table(page)
        assert sentence(page) == decision.sentence
        assert shown.keys() == decision.picks.keys()
        for name in shown.keys() - {"calibrated", "blend"}:  # which are looked up on a grid
            assert_row(shown[name], decision.picks[name])
    for panel in ("threshold", "precision", "benefit"):
        page.check(f'[name="panel"][value="{panel}"]')
        expect(page.locator(".explore-panel path:visible").first).to_be_attached()
        assert "NaN" not in page.inner_html(".explore")
    expect(page.locator('[name="save"], .explore-onward, .explore a')).to_have_count(0)


def test_the_saved_lessons_keep_their_settings_and_go_round_their_draws(page, lessons):
    open_offline(page, lessons, "?lesson=3&prior=0.4&fp=1e9&line=x")
    page.click('.lesson-options [value="5"]')
    page.click('[name="reveal"]')
    assert page.inner_text(".lesson-answer").startswith("Yes. Corners 4 (B ≥ 0.4) and 5 ")
    for number, lesson in LESSONS.items():
        page.click(f'[name="lesson-{number}"]')
        assert page.inner_text(".lesson h1") == f"{number}. {lesson.text['title']}"
    page.click('[name="lesson-3"]')
    assert page.input_value('[name="prior-exact"]') == "40"

    page.click('[name="lesson-1"]')
    for seed in (10, 11, 12):
        page.click('[name="seed"]')
        sample = scores.cases(seed)
        caught = sum(sample.labels & (sample.scores["model"] >= 0.7))
        assert page.text_content('[data-cell="TP"]') == str(caught)
    page.click('[name="link"]')
    link = page.input_value(".live-link input")
    assert link == f"{lessons.as_uri()}?lesson=1&threshold=0.7&seed=12"
    page.goto(link.replace("seed=12", "seed=28"))
    page.click('[name="seed"]')
    page.click('[name="link"]')
    assert page.input_value(".live-link input").endswith("seed=9")


def test_an_embedded_picture_fits_its_frame(page, lessons, explore):
    page.set_viewport_size(FRAME)
    views = [(lessons, f"lesson={number}", ".lesson-picture") for number in LESSONS]
    for path, query, picture in [*views, (explore, "prior=0.25", ".explore-columns")]:
        open_offline(page, path, f"?embed=1&{query}")
        expect(page.locator(picture)).to_be_in_viewport(ratio=1)
        assert page.locator(picture).bounding_box()["width"] > 800
        assert page.evaluate(OVERFLOW) == list(FRAME.values())
        expect(page.locator(":is(header, footer, .lesson-question):visible")).to_have_count(0)
    assert page.input_value('[name="prior-exact"]') == "25"


def test_a_scroll_that_starts_on_a_picture_changes_nothing(browser, lessons):
    page = driver.new_page(browser, driver.PHONE, has_touch=True, is_mobile=True)
    screen = page.context.new_cdp_session(page)

    def swipe(x, y, across, down):
        for step in range(9):
            point = {"x": x + across * step / 8, "y": y + down * step / 8}
            touch = {"type": "touchMove" if step else "touchStart", "touchPoints": [point]}
            screen.send("Input.dispatchTouchEvent", touch)
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    for number, control, place in ((1, "threshold", 0.2), (3, "line", 0.5), (5, "rule", 0.3)):
        for across, down in ((60, 4), (5, -90)):
            open_offline(page, lessons, f"?lesson={number}")
            box = page.locator(".lesson-panel").first.bounding_box()
            before = page.input_value(f'[name="{control}-exact"]')
            swipe(box["x"] + 0.45 * box["width"], box["y"] + place * box["height"], across, down)
            if scrolls := abs(down) > across:
                page.wait_for_function("() => scrollY > 0")
            assert (page.input_value(f'[name="{control}-exact"]') == before) == scrolls
    page.context.close()


def test_librsvg_draws_a_download_as_the_browser_does(page, require, lessons, explore):
    require("rsvg-convert")

    def downloaded(kind):
        with page.expect_download() as download:
            page.click(f'[name="{kind}"]')
        return Path(download.value.path()).read_bytes()

    def blurred(png):
        image = Image.open(io.BytesIO(png)).convert("RGB")
        return np.array(image.filter(ImageFilter.GaussianBlur(8)), float)

    for path, query in ((lessons, "?lesson=3"), (lessons, "?lesson=4"), (explore, "")):
        open_offline(page, path, query)
        page.wait_for_selector(".lesson-moving text, .live-tag")
        own = blurred(downloaded("png"))
        size = [f"--{side}={own.shape[axis]}" for axis, side in enumerate(("height", "width"))]
        drawn = subprocess.run(
            ["rsvg-convert", *size], input=downloaded("svg"), capture_output=True, check=True
        )
        assert abs(blurred(drawn.stdout) - own).max() < 25, query


@pytest.mark.parametrize("loaded", [False, True])
def test_the_reports_sliders_never_hide_what_was_decided(page, tmp_path, loaded):
    decision = rocviz.select(LABELS, SCORES, prior=0.1, cost_fn=2, min_sensitivity=0.8)
    if loaded:
        decision.save(tmp_path / "decision.json")
        decision = rocviz.load(tmp_path / "decision.json")
    decision.save(report := tmp_path / "report.html", title=MODEL, positive_name=MODEL)
    open_offline(page, report)
    first_page, decided = page.inner_text("#summary"), rule_label(decision.pick.rule)
    assert page.title() == MODEL and not page.locator("img").count()

    page.locator(".live-sliders").scroll_into_view_if_needed()
    page.mouse.click(*point_on(page, "prior", 0.7))
    for prior, fn in CONDITIONS:
        set_conditions(page, prior, fn)
        best, shown = rocviz.select(LABELS, SCORES, prior=prior, cost_fn=fn), table(page)
        if not loaded:
            assert sentence(page) == best.sentence
        assert float(shown["rocch"][1]) == pytest.approx(best.pick.expected_cost, rel=0.01)
        cost = best.conditions.expected_cost(decision.pick.fpr, decision.pick.tpr)
        assert shown["decided"][0] == decided
        assert float(shown["decided"][1]) == pytest.approx(cost, rel=0.01)
        expect(page.locator(".live-square")).to_contain_text("Decided")
    page.locator(".live-table").evaluate("table => table.scrollIntoView()")
    expect(page.locator(".decided")).to_be_in_viewport(ratio=1)
    assert page.inner_text(".decided") == f"Decided: {decided}"
    assert page.inner_text("#summary") == first_page


def test_a_report_with_four_costs_opens_on_the_decided_rule(page, tmp_path):
    decision = rocviz.select(LABELS, SCORES, prior=0.3, cost_fn=9, cost_tp=8, cost_fp=3, cost_tn=1)
    assert rule_label(decision.pick.rule) != rule_at(LABELS, SCORES, prior=0.3, cost_fn=3)
    decision.save(report := tmp_path / "report.html")
    open_offline(page, report)
    rule, cost = table(page)["rocch"]
    assert rule == rule_label(decision.pick.rule)
    assert float(cost) == pytest.approx(decision.pick.expected_cost, abs=0.005)


def test_two_decisions_in_a_notebook_each_have_a_live_view(page, tmp_path):
    cells = [rocviz.select(LABELS, SCORES, prior=prior)._repr_html_() for prior in (0.2, 0.7)]
    (notebook := tmp_path / "notebook.html").write_text("<!doctype html><body>")
    open_offline(page, notebook)
    page.evaluate("(cells) => (document.body.innerHTML = cells.join(''))", cells)
    first, second = (page.frame_locator("iframe").nth(place) for place in (0, 1))
    set_conditions(first, 0.4, 6)
    for frame, conditions in ((first, {"prior": 0.4, "cost_fn": 6}), (second, {"prior": 0.7})):
        rule = frame.locator('[data-selectors~="rocch"] .explore-rule')
        expect(rule).to_have_text(rule_at(LABELS, SCORES, **conditions))
    page.wait_for_function(
        """() => [...document.querySelectorAll("iframe")].every((frame) =>
          Math.abs(frame.clientHeight - frame.contentDocument.body.offsetHeight) < 3)"""
    )
