import numpy as np
import pytest
from playwright.sync_api import expect

from rocviz.core.conditions import Conditions
from rocviz.core.methods.picks import all_picks
from rocviz.core.methods.selectors import SELECTORS, CornerSelector
from rocviz.core.numbers import one_in, parse_share, percent, significant
from rocviz.core.phrases import rule_label
from rocviz.core.phrases import sentence as library_sentence
from rocviz.ui.sidebar.trained import opening_source
from tests.browser import driver
from tests.browser.explore_page import point_on, ready, sentence, table, type_value

EXACT_IN_A_DRAG = [n for n, s in SELECTORS.items() if isinstance(s, CornerSelector)] + ["oracle"]


@pytest.fixture
def explore(page, server):
    page.goto(server)
    ready(page)
    return page


def library_view(conditions, metric):
    source = opening_source()
    picks = all_picks(source.validation, conditions, metric, test=source.test)
    oracle = picks["oracle"]
    rows = {}
    for name, pick in picks.items():
        regret = round(pick.regret(oracle, metric), 14)
        numbers = (pick.cost(metric), pick.test.cost(metric), regret, pick.distance(oracle))
        rows[name] = [rule_label(pick.rule), *map(significant, numbers)]
    return library_sentence(picks["rocch"]), rows


def shown_conditions(page):
    prior, fn, fp = (page.input_value(f'input[name="{n}-exact"]') for n in ("prior", "fn", "fp"))
    return Conditions(parse_share(prior + "%"), float(fn), float(fp))


def test_it_opens_on_a_hull_of_several_models_and_fits_a_laptop(explore):
    assert len({rule.model for rule in opening_source().validation.hull.rules} - {None}) > 1
    assert sentence(explore) == library_view(Conditions(opening_source().prior), "expected")[0]
    for part in (".live-sentence", ".live-sliders", ".live-square"):
        expect(explore.locator(part)).to_be_in_viewport(ratio=1)
    axes = explore.locator(".live-square .nsewdrag").bounding_box()
    assert axes["width"] == pytest.approx(axes["height"], abs=1)


@pytest.mark.parametrize("metric", ["expected", "normalized"])
def test_all_moves_during_a_drag_and_equals_the_library(page, server, metric):
    page.goto(f"{server}/?prior=0.3&metric={metric}")
    ready(page)
    sentences, lines = set(), set()
    for name, start, end in (("prior", 0.3, 0.62), ("fn", 0.05, 0.5), ("fp", 0.05, 0.7)):
        page.mouse.move(*point_on(page, name, start))
        page.mouse.down()
        for share in np.linspace(start, end, 12):
            page.mouse.move(*point_on(page, name, share))
            words, rows = library_view(shown_conditions(page), metric)
            on_screen = table(page)
            assert sentence(page) == words
            assert [on_screen[n] for n in EXACT_IN_A_DRAG] == [rows[n] for n in EXACT_IN_A_DRAG]
            sentences.add(words.split(":")[0])
            lines.add(page.get_attribute(".live-square .live-iso", "d"))
        assert page.get_attribute(".live", "data-settled") == "false"
        page.mouse.up()
        ready(page)
        assert table(page) == rows
    assert len(sentences) >= 4
    assert len(lines) > 30


def test_typed_values_and_views_come_back_from_the_address(explore):
    type_value(explore, "prior", "1 in 2,000")
    assert shown_conditions(explore).prior == 0.0005
    type_value(explore, "prior", "0,17")
    type_value(explore, "fn", "1,250")
    explore.check('input[name="log"]')
    explore.check('input[name="test"]')
    explore.get_by_role("button", name="naive Bayes").click()
    expect(explore.locator(".live-legend")).to_contain_text("naive Bayes")
    expect(explore.locator(".live-square .xtick").first).to_have_text("0")
    ready(explore)
    expect(explore.locator(".live-aside").first).to_contain_text("1 in 588")
    before = table(explore)

    explore.reload()
    ready(explore)

    assert shown_conditions(explore) == Conditions(0.0017, 1250, 1)
    assert table(explore) == before
    assert explore.is_checked('input[name="test"]')


def test_an_impossible_value_is_refused_and_a_broken_address_is_ignored(page, server):
    page.goto(f"{server}/?prior=7&fn=-1&fp=nan&data=nowhere&split=1/2&seed=x&models=zz&metric=?")
    ready(page)
    before = sentence(page)
    assert before == library_view(Conditions(opening_source().prior), "expected")[0]
    type_value(page, "prior", "100")
    assert "below 100" in page.eval_on_selector('[name="prior-exact"]', "b => b.validationMessage")
    assert sentence(page) == before


def test_keyboard_zoom_and_hover(explore):
    explore.focus('input[name="fn"]')
    for _ in range(3):
        explore.keyboard.press("PageUp")
    ready(explore)
    assert shown_conditions(explore).cost_fn > 10

    explore.check('input[name="zoom"]')
    ready(explore)
    low, high = explore.eval_on_selector(".live-canvas", "plot => plot.layout.xaxis.range")
    assert high - low < 0.4
    marker = explore.locator(".live-square .live-pick").last.bounding_box()
    explore.mouse.move(marker["x"] + marker["width"] / 2, marker["y"] + marker["height"] / 2)
    expect(explore.locator(".hoverlayer")).to_contain_text(table(explore)["rocch"][0])


def test_a_phone_can_move_the_prior_and_needs_no_sideways_scroll(browser, server):
    page = driver.new_page(browser, driver.PHONE, has_touch=True, is_mobile=True)
    page.goto(server)
    ready(page)
    page.touchscreen.tap(*point_on(page, "prior", 0.25))
    page.wait_for_url("**prior=*")
    assert shown_conditions(page).prior < 0.05
    assert page.eval_on_selector('[data-testid="stMain"]', "m => m.scrollWidth <= m.clientWidth")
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
