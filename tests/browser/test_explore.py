import re
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.metrics import average_precision_score

from rocviz.core.conditions import Conditions
from rocviz.core.methods.isometrics import MEASURES
from rocviz.core.methods.picks import all_picks
from rocviz.core.methods.selectors import SELECTORS, CornerSelector
from rocviz.core.numbers import one_in, parse_share, percent, significant
from rocviz.core.phrases import rule_label
from rocviz.decision.making import decide
from rocviz.record.request import Request
from rocviz.ui.sidebar.opening import EXAMPLE_SEED
from rocviz.ui.sidebar.trained import opening_source
from tests.browser import driver
from tests.browser.explore_page import point_in, point_on, ready, sentence, table, type_value

EXACT_IN_A_DRAG = [n for n, s in SELECTORS.items() if isinstance(s, CornerSelector)] + ["oracle"]


@pytest.fixture
def explore(page, server):
    page.goto(f"{server}/?seed=0")
    ready(page)
    return page


def decision_at(conditions, seed=0):
    source = opening_source(seed)
    return decide(source.validation, Request(conditions), source.test)


def check_table(shown, conditions, metric, names=None):
    """Each cell is the library's value, to the decimals that it shows."""
    source = opening_source()
    picks = all_picks(source.validation, conditions, metric, test=source.test)
    for name in names or picks:
        pick, oracle = picks[name], picks["oracle"]
        label, *cells = shown[name]
        values = pick.cost(metric), pick.test.cost(metric), pick.regret(oracle, metric)
        assert label == rule_label(pick.rule)
        for cell, value in zip(cells, (*values, pick.distance(oracle)), strict=True):
            unit = 10.0 ** -len(cell.partition(".")[2])
            number = 0 if cell[0] in "<>" else float(cell.replace("−", "-").replace(",", ""))
            assert number == pytest.approx(value, abs=0.5001 * unit)


def shown_conditions(page):
    prior, fn, fp = (page.input_value(f'input[name="{n}-exact"]') for n in ("prior", "fn", "fp"))
    return Conditions(parse_share(prior + "%"), float(fn), float(fp))


def test_it_opens_on_a_chosen_example_that_stays_out_of_uploads(page, server):
    page.goto(server)
    ready(page)
    assert sentence(page) == decision_at(Conditions(0.1, 3), EXAMPLE_SEED).sentence
    assert table(page)["rocch"] != table(page)["accuracy-max"]
    expect(page.locator('[data-selectors="rocch exp-cost-min"]')).to_have_count(1)
    for part in (".explore-story", ".live-sliders", ".live-square", ".live-table"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    grid = page.locator(".live-square .live-grid").first.bounding_box()
    assert grid["width"] == pytest.approx(grid["height"], abs=1)

    page.get_by_role("button", name="Rare disease").click()
    expect(page.locator(".live-sentence")).to_contain_text("not expected to beat flagging nobody")
    expect(page.get_by_label("Log axes")).to_be_checked()
    page.get_by_role("button", name="Costly misses").click()
    expect(page.get_by_label("Log axes")).not_to_be_checked()

    page.get_by_text("Your own", exact=True).click()
    page.get_by_role("button", name="Try it").first.click()
    expect(page.locator(".live-assumption")).to_contain_text("the file's own prior")
    assert page.url == f"{server}/?data=upload"


@pytest.mark.parametrize("metric", ["expected", "normalized"])
def test_all_moves_during_a_drag_and_equals_the_library(page, server, metric):
    page.goto(f"{server}/?prior=0.3&metric={metric}")
    ready(page)
    sentences, lines = set(), set()
    for name, start, end in (("prior", 0.3, 0.62), ("fn", 0.05, 0.5), ("fp", 0.05, 0.7)):
        page.mouse.move(*point_on(page, name, start))
        page.mouse.down()
        for share in np.linspace(start, end, 8):
            page.mouse.move(*point_on(page, name, share))
            decision = decision_at(conditions := shown_conditions(page))
            assert sentence(page) == decision.sentence
            figures, forecast = page.inner_text(".explore-figures"), decision.forecast
            assert f" {significant(forecast.expected_cost)} a case" in figures
            if decision.pick.model:
                low, high = (significant(end, 2) for end in forecast.intervals["expected_cost"])
                assert f"({low} to {high})" in figures
            check_table(table(page), conditions, metric, EXACT_IN_A_DRAG)
            sentences.add(decision.sentence.split(":")[0])
            lines.add(page.get_attribute(".live-square .live-iso", "d"))
        assert page.get_attribute(".live", "data-settled") == "false"
        page.mouse.up()
        ready(page)
        check_table(table(page), conditions, metric)
    assert len(sentences) >= 4
    assert len(lines) > 20


def test_a_drag_outlasts_a_fit_and_its_release_resends_no_scene(page, server):
    received = []
    page.on("websocket", lambda socket: socket.on("framereceived", received.append))
    page.goto(f"{server}/?seed=0")
    ready(page)
    # A click from a script, so that the fit is asked for and ends while the pointer is down.
    page.mouse.move(*point_on(page, "prior", 0.4))
    page.mouse.down()
    page.get_by_role("button", name="naive Bayes").evaluate("button => button.click()")
    page.wait_for_url("**bayes**")
    driver.settle(page)
    page.mouse.move(*point_on(page, "prior", 0.7), steps=3)
    assert shown_conditions(page).prior > 0.9
    page.mouse.up()
    expect(page.locator(".live-legend")).to_contain_text("naive Bayes")
    ready(page)

    type_value(page, "fn", "2")
    page.wait_for_url("**fn=2**")
    ready(page)
    assert any(b"thresholds" in frame for frame in received)
    received.clear()
    type_value(page, "fn", "3")
    page.wait_for_url("**fn=3**")
    ready(page)
    assert not any(b"thresholds" in frame for frame in received)


def test_only_a_drag_that_begins_on_the_cost_curve_sets_the_prior(explore):
    before, spot = shown_conditions(explore), point_in(explore, ".live-cost", 0.8)
    explore.mouse.click(*spot, button="right")
    explore.mouse.move(*point_in(explore, ".live-table", 0.1))
    explore.mouse.down()
    explore.mouse.move(*spot, steps=2)
    explore.mouse.up()
    assert shown_conditions(explore) == before

    explore.mouse.click(*spot)
    assert shown_conditions(explore).prior > 0.7


def test_your_threshold_is_counted_live_and_goes_to_decide(explore):
    sample, model = opening_source().validation.sample, "logistic regression"

    def check_counts():
        threshold = float(explore.input_value('[name="yours-exact"]'))
        flags = sample.scores[model] >= threshold
        cells = [(flags == flag) & (sample.labels == label) for label in (1, 0) for flag in (1, 0)]
        assert explore.locator("[data-count]").all_inner_texts() == [str(c.sum()) for c in cells]
        assert table(explore)["yours"][0] == f"{model} ≥ {threshold:g}"
        return threshold

    explore.get_by_label("By threshold").check()
    explore.select_option('[name="yours-model"]', model)
    explore.mouse.move(*point_in(explore, ".live-cost", 0.2))
    explore.mouse.down()
    seen = set()
    for share in (0.3, 0.5, 0.7):
        explore.mouse.move(*point_in(explore, ".live-cost", share))
        seen.add(check_counts())
    explore.mouse.up()
    assert len(seen) == 3
    type_value(explore, "yours", "0.4321")
    ready(explore)
    assert check_counts() == 0.4321

    answer = explore.locator(".st-key-decide-answer")
    explore.get_by_role("button", name="as the rule").click()
    expect(answer).to_contain_text(f"Use {model} and flag scores of 0.4321 or more")
    explore.go_back()
    ready(explore)
    explore.get_by_role("button", name="as today's rule").click()
    expect(explore.get_by_role("textbox", name="Its threshold")).to_have_value("0.4321")
    expect(answer).to_contain_text("Use random forest")


def test_precision_net_benefit_and_isometrics_equal_the_library(explore):
    space, conditions = opening_source().validation, Conditions(0.15, 4)
    labels = space.sample.labels
    type_value(explore, "prior", "15")
    type_value(explore, "fn", "4")

    explore.get_by_label("Precision-recall", exact=True).check()
    weights = np.where(labels, 0.15 / space.prior, 0.85 / (1 - space.prior))
    for model, scores in space.sample.scores.items():
        shown = float(explore.inner_text(f'[data-model="{model}"]'))
        expected = average_precision_score(labels, scores, sample_weight=weights)
        assert shown == pytest.approx(expected, abs=7e-4)

    explore.get_by_label("Net benefit", exact=True).check()
    pick = decision_at(conditions).pick
    benefit = significant(0.15 * pick.tpr - 0.85 * pick.fpr / 4)
    expect(explore.locator('[data-reading="benefit"]')).to_have_text(
        f"Net benefit {benefit} at 20%"
    )

    for name, measure in MEASURES.items():
        explore.select_option('[name="iso"]', name)
        best = rule_label(measure.best(space.hull, conditions))
        expect(explore.locator(".explore-iso")).to_contain_text(f"best with {best} (")
        assert explore.get_attribute(".explore-contour:not(.explore-best)", "d").count("M") > 3


def test_the_view_can_be_handed_on_presented_and_followed_to_a_lesson(explore):
    type_value(explore, "fn", "7")
    explore.wait_for_url("**fn=7**")
    explore.click('[name="link"]')
    assert explore.get_by_label("Link", exact=True).input_value() == explore.url
    explore.keyboard.press("Escape")

    with explore.expect_download() as download:
        explore.click('[name="svg"]')
    words = "\n".join(ElementTree.parse(download.value.path()).getroot().itertext())
    for part in (sentence(explore), "False positive rate", "Expected cost", "random forest AUC"):
        assert part in words

    explore.click('[name="present"]')
    expect(explore.get_by_test_id("stSidebar")).to_be_hidden()
    explore.keyboard.press("Escape")
    explore.get_by_role("link", name="iso-performance line").click()
    expect(explore.locator(".lesson h1")).to_contain_text("Iso-performance lines")


def test_typed_classifiers_open_from_a_link(page, server):
    page.goto(f"{server}/?classifiers=name,fpr,tpr;screening,0.1,0.9;strict,0.01,0.4&prior=0.3")
    ready(page)
    assert sentence(page).startswith("Use screening")
    page.get_by_role("button", name="Drop screening").click()
    expect(page.locator(".live-sentence")).to_contain_text("Use strict")

    page.get_by_text("Type classifiers").click()
    page.locator("textarea").fill("name,fpr,tpr\nmine,0.1,0.8")
    page.get_by_role("button", name="Use this table").click()
    page.wait_for_url(re.compile("classifiers=name.*mine"))
    expect(page.locator(".live-sentence")).to_contain_text("Use mine")


def test_typed_values_and_views_come_back_from_the_address(explore):
    type_value(explore, "prior", "1 in 2,000")
    assert shown_conditions(explore).prior == 0.0005
    type_value(explore, "prior", "0,17")
    type_value(explore, "fn", "1,250")
    explore.uncheck('input[name="log"]')
    explore.check('input[name="test"]')
    explore.get_by_role("button", name="naive Bayes").click()
    expect(explore.locator(".live-legend")).to_contain_text("naive Bayes")
    ready(explore)
    expect(explore.locator(".live-aside").first).to_contain_text("1 in 588")
    before = table(explore)

    explore.reload()
    ready(explore)

    assert shown_conditions(explore) == Conditions(0.0017, 1250, 1)
    assert table(explore) == before
    assert explore.is_checked('input[name="test"]')
    assert not explore.is_checked('input[name="log"]')


def test_an_impossible_value_is_refused_and_a_broken_address_is_ignored(page, server):
    page.goto(f"{server}/?prior=7&fn=-1&fp=nan&data=nowhere&split=1/2&seed=x&models=zz&metric=?")
    ready(page)
    before = sentence(page)
    assert before == decision_at(Conditions(opening_source().prior)).sentence
    type_value(page, "prior", "100")
    assert "below 100" in page.eval_on_selector('[name="prior-exact"]', "b => b.validationMessage")
    assert sentence(page) == before


def test_keyboard_zoom_and_hover(explore):
    explore.focus('input[name="fn"]')
    for _ in range(3):
        explore.keyboard.press("PageUp")
    ready(explore)
    assert shown_conditions(explore).cost_fn > 10

    def ticks():
        return explore.locator(".live-square svg").first.text_content()

    tip, whole = explore.locator(".explore-tip"), ticks()
    explore.check('input[name="zoom"]')
    ready(explore)
    assert ticks() != whole
    explore.mouse.move(*point_in(explore, ".live-square .live-pick:last-child", 0.5))
    expect(tip).to_contain_text(table(explore)["rocch"][0])
    explore.get_by_role("button", name="Show all").click()
    assert ticks() == whole

    explore.mouse.move(*point_in(explore, ".live-square", 0.15, 0.05))
    explore.mouse.down()
    explore.mouse.move(*point_in(explore, ".live-square", 0.4, 0.3))
    explore.mouse.up()
    assert "60%" not in ticks()
    explore.keyboard.press("0")
    assert ticks() == whole
    for _ in opening_source().validation.hull.leaders:
        explore.keyboard.press("ArrowLeft")
    expect(tip).to_contain_text("flag nobody")


def test_a_phone_can_move_the_prior_and_needs_no_sideways_scroll(browser, server):
    page = driver.new_page(browser, driver.PHONE, has_touch=True, is_mobile=True)
    page.goto(f"{server}/?distance=1")
    ready(page)
    page.touchscreen.tap(*point_on(page, "prior", 0.25))
    page.wait_for_url("**prior=*")
    assert shown_conditions(page).prior < 0.05
    assert page.eval_on_selector('[data-testid="stMain"]', "m => m.scrollWidth <= m.clientWidth")
    last = page.locator("th.explore-distance").bounding_box()
    assert last["x"] + last["width"] <= driver.PHONE["width"]
    page.locator(".live-square").scroll_into_view_if_needed()
    page.touchscreen.tap(*point_in(page, ".live-square .live-pick:last-child", 0.5))
    expect(page.locator(".explore-tip")).to_contain_text("ROCCH")
    page.context.close()


def test_the_script_prints_numbers_as_python_does(explore):
    rng = np.random.default_rng(0)
    shares = [*(10 ** rng.uniform(-12, 0, 200)), *(1 - 10 ** rng.uniform(-9, 0, 200)), 0.125, 0.625]
    amounts = [*(10 ** rng.uniform(-10, 17, 300)), 0.0, 999.5, -0.03125, 1000.0]
    printed = explore.evaluate(
        """async ([shares, amounts]) => {
          const scripts = performance.getEntriesByType("resource").map((entry) => entry.name);
          const format = await import(scripts.find((name) => name.endsWith("/format.js")));
          return [shares.map((s) => format.percent(s)), shares.map(format.oneIn),
                  amounts.map((a) => format.significant(a))];
        }""",
        [shares, amounts],
    )
    assert printed == [
        list(map(percent, shares)),
        list(map(one_in, shares)),
        list(map(significant, amounts)),
    ]


@pytest.mark.parametrize("name", ["decide", "learn", "study", "sampling"])
def test_every_page_opens_by_direct_link_on_a_fresh_server(page, name):
    with driver.serving() as fresh:
        page.goto(f"{fresh}/{name}")
        driver.settle(page)
        expect(driver.nav_link(page, name.capitalize())).to_have_attribute("aria-current", "page")
        page.close()  # before its server goes, since it may still be fetching scripts


@pytest.mark.parametrize("prior", [0.0001, 0.05, 0.6])
def test_the_line_goes_through_the_pick_on_a_log_axis(page, server, prior):
    page.goto(f"{server}/?log=1&prior={prior}")
    ready(page)
    assert page.eval_on_selector(
        ".live-square",
        """(plot) => {
          const box = [...plot.querySelectorAll(".live-pick")].at(-1).getBBox();
          const centre = new DOMPoint(box.x + box.width / 2, box.y + box.height / 2);
          const line = plot.querySelector(".live-iso");
          line.style.strokeDasharray = "none";
          return line.isPointInStroke(centre);
        }""",
    )
