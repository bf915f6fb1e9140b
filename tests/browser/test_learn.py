import io
import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from rocviz.core.conditions import Conditions
from rocviz.core.methods.isometrics import MEASURES
from rocviz.core.numbers import significant
from rocviz.live.glossary import glossary
from rocviz.ui.learn.lessons import LESSONS, example
from rocviz.ui.learn.lessons.controls import Slider
from tests import confusion
from tests.browser import driver
from tests.browser.explore_page import point_on, type_value

PROJECTOR = {"width": 1280, "height": 720}
CORNERS = list(
    zip(*(rates.tolist() for rates in example.made_up().space.hull.corners), strict=True)
)


def ready(page, number):
    expect(page.locator(f'.live[data-settled="true"] [data-lesson="{number}"]')).to_be_visible()


def visit(page, server, number, state=""):
    page.goto(f"{server}/learn?lesson={number}&{state}")
    ready(page, number)


def picture(page):
    return page.eval_on_selector_all(".lesson-panel", "all => all.map(one => one.innerHTML)")


def correct_option(page):
    return page.locator(".lesson-options .correct").first.get_attribute("value")


def evaluate_in(page, module, body, argument):
    """Run `body` with one of the page's own modules as `module`, and `argument`."""
    return page.evaluate(
        f"""async (argument) => {{
          const scripts = performance.getEntriesByType("resource").map((entry) => entry.name);
          const module = await import(scripts.find((name) => name.endsWith("/{module}")));
          return {body};
        }}""",
        argument,
    )


def test_a_lecturer_walks_through_every_lesson_on_a_projector(page, server):
    page.set_viewport_size(PROJECTOR)
    visit(page, server, 1, "present=1")
    for number, lesson in LESSONS.items():
        ready(page, number)
        assert page.inner_text(".lesson h1") == f"{number}. {lesson.text['title']}"
        assert not page.inner_text(".lesson-answer")
        page.keyboard.press("a")
        controls = lesson.controls(example.made_up())
        for slider in (control for control in controls if isinstance(control, Slider)):
            page.mouse.move(*point_on(page, slider.name, 0.05))
            page.mouse.down()
            for share in (0.3, 0.8):
                before = picture(page)
                page.mouse.move(*point_on(page, slider.name, share))
                assert picture(page) != before, f"{slider.name} moved nothing in lesson {number}"
                assert not re.search("undefined|NaN|Infinity", page.inner_html(".lesson"))
            assert page.get_attribute(".live", "data-settled") == "false"
            page.mouse.up()
        expect(page.locator(".lesson-options .correct").first).to_be_visible()
        for part in (".lesson h1", ".lesson-question", ".lesson-picture"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
        page.keyboard.press("ArrowRight")

    for key in ("PageUp", "ArrowLeft", "ArrowLeft", "PageUp"):
        page.keyboard.press(key)
    ready(page, 3)
    assert page.input_value('[name="prior-exact"]') != "30", "the lesson forgot its prior"
    page.keyboard.press("Escape")
    expect(page.locator(".st-key-glossary p")).to_have_count(len(glossary()))
    expect(page.locator(".st-key-glossary")).to_be_visible()
    assert not page.evaluate("window.Plotly"), "a class should not wait for Plotly"


def test_each_drawn_isometric_keeps_the_metric_of_the_confusion_matrix(page, server):
    visit(page, server, 4)
    page.click('[name="reveal"]')
    grid = page.locator(".lesson-still .live-grid").first.evaluate(
        "path => { const { x, y, width } = path.getBBox(); return [x, y, width]; }"
    )
    for prior, fn in ((0.5, 1), (0.12, 3), (0.85, 1.5)):
        type_value(page, "prior", f"{100 * prior:g}")
        type_value(page, "fn", str(fn))
        for name in MEASURES:
            page.check(f'[name="metric"][value="{name}"]')
            drawn = page.eval_on_selector_all(
                "[data-level]", "all => all.map(p => [+p.dataset.level, p.getAttribute('d')])"
            )
            assert len(drawn) > 5
            for level, path in drawn:
                pixels = np.array(re.findall(r"([\d.]+),([\d.]+)", path), float)
                points = (pixels - grid[:2]) / grid[2] * [1, -1] + [0, 1]
                assert len(points) > 20
                for fpr, tpr in points:
                    # The level lies between the values a tenth of a pixel to either side.
                    sides = np.clip([[fpr - s, tpr + s] for s in (3e-4, -3e-4)], 0, 1).tolist()
                    values = [confusion.metric(name, prior, fn, 1, *side) for side in sides]
                    assert min(values) - 1e-9 <= level <= max(values) + 1e-9, (name, fpr, tpr)
            rarer = prior / (prior + 5 * (1 - prior))
            now, then = (confusion.best_place(name, p, fn, 1, CORNERS) + 1 for p in (prior, rarer))
            assert page.get_attribute("[data-best]", "data-best") == str(now)
            assert correct_option(page) == str(then)

    cases = np.random.default_rng(0).uniform(0.01, 0.99, (50, 5))
    shown = evaluate_in(
        page,
        "formulas.js",
        """Object.fromEntries(Object.entries(module.measures).map(([name, value]) => [
          name, argument.map(([prior, fn, fp, fpr, tpr]) => value({ prior, fn, fp }, { fpr, tpr })),
        ]))""",
        cases.tolist(),
    )
    assert shown == {
        name: pytest.approx([measure.value(Conditions(*c[:3]), c[3], c[4]) for c in cases])
        for name, measure in MEASURES.items()
    }


def test_the_derivation_holds_the_current_numbers_and_downloads_with_the_picture(page, server):
    visit(page, server, 3, "prior=0.25&fn=2&line=0.5")
    conditions = Conditions(0.25, 2)
    best = confusion.best_place("expected", 0.25, 2, 1, CORNERS)

    def numbers():
        return page.eval_on_selector_all(
            "math [data-number]",
            "all => Object.fromEntries(all.map(one => [one.dataset.number, one.textContent]))",
        )

    expected = {"prior": "0.25", "rest": "0.75", "fn": "2", "fp": "1", "slope": "1.5"}
    assert numbers() == expected | {"cost": "0.625", "sign": "−", "height": "0.25"}
    corner = page.locator(".lesson-moving .ring").nth(best).bounding_box()
    page.mouse.click(corner["x"] + corner["width"] / 2, corner["y"] + corner["height"] / 2)
    least = significant(conditions.expected_cost(*CORNERS[best]))
    assert numbers()["cost"] == least

    page.click('.lesson-options [value="7"]')
    page.click('[name="reveal"]')
    assert page.inner_text(".lesson-answer").startswith(f"Not quite. Corner {best + 1} ")

    def downloaded(kind):
        with page.expect_download() as download:
            page.click(f'[name="{kind}"]')
        assert download.value.suggested_filename == f"rocviz-lines.{kind}"
        return Path(download.value.path()).read_bytes()

    drawing = ElementTree.fromstring(downloaded("svg"))
    words = set(drawing.itertext())
    assert {f"Cost {least}: it touches corner {best + 1}", "1.5", "Model A"} <= words
    assert page.get_attribute(".accent-line", "d") in {each.get("d") for each in drawing.iter()}
    pixels = np.array(Image.open(io.BytesIO(downloaded("png"))).convert("RGB"))
    moving = (pixels == (0x6A, 0x3F, 0xC0)).all(axis=2)
    line, numerals = (half.sum() for half in np.array_split(moving, 2, axis=1))
    assert line > 1000 and numerals > 1000


def test_pointing_at_a_rule_previews_it_and_only_a_click_chooses_it(page, server):
    visit(page, server, 5)
    page.click('[name="reveal"]')
    asked = page.inner_text(".lesson-asked")

    def lit():
        return [each.get_attribute("data-lit") for each in page.locator("[data-lit]").all()]

    def point_at(panel, across, up):
        area = page.locator(".lesson-still").nth(panel).locator(".live-grid").first.bounding_box()
        page.mouse.move(area["x"] + across * area["width"], area["y"] + (1 - up) * area["height"])
        return lit()

    assert point_at(0, 0.46, 0.74) == ["D ≥ 0.4"] * 2
    page.mouse.down(button="right")
    page.mouse.up(button="right")
    page.hover('[name="link"]')
    assert lit() == ["A ≥ 0.6"] * 2 and page.inner_text(".lesson-asked") == asked
    assert point_at(1, 0.5, 0.21 / 0.6) == ["B ≥ 0.4"] * 2
    page.mouse.down()
    page.mouse.up()
    assert point_at(0, 0.46, 0.74) == ["D ≥ 0.4"] * 2
    assert "B ≥ 0.4" in page.inner_text(".lesson-asked") and correct_option(page) == "around"
    page.check('[name="view"][value="pr"]')
    assert point_at(1, 0.34, 34 / 36) == ["A ≥ 0.8"] * 2


def test_typed_classifiers_travel_in_the_link_and_in_the_saved_page(page, server, tmp_path):
    visit(page, server, 3)
    page.get_by_text("Teach with your own classifiers").click()
    page.fill("textarea", "name,fpr,tpr\n<b>X-ray</b>,0.1,0.6\nscan,0.4,0.95")
    page.get_by_role("button", name="Use this table").click()
    expect(page.locator(".lesson-options button")).to_have_count(4)
    page.click('[name="next"]')
    ready(page, 4)
    page.click('[name="link"]')
    page.goto(page.input_value(".live-link input").replace("lesson=4", "lesson=3"))
    ready(page, 3)
    page.fill('[name="prior-exact"]', "20")
    with page.expect_download() as download:
        page.click('[name="save"]')
    assert "names and rates" in page.inner_text(".live-saved")
    download.value.save_as(saved := tmp_path / download.value.suggested_filename)
    shown = picture(page)

    page.goto(saved.as_uri())
    assert picture(page) == shown and page.input_value('[name="prior-exact"]') == "20"
    page.click('[name="reveal"]')
    assert page.inner_text(".lesson-answer").startswith(
        "Corner 2 (<b>X-ray</b>), at a cost of 0.16"
    )


def test_a_link_restores_the_draw_and_hides_the_answer(page, server, browser):
    visit(page, server, 7, "size=1e99&draws=nonsense&seed=-4")
    assert page.input_value('[name="size-exact"]') == "50"
    first = picture(page)
    page.click('[name="seed"]')
    ready(page, 7)
    assert picture(page) != first
    type_value(page, "size", "190")
    page.click('[name="again"]')
    page.click('[name="reveal"]')
    ready(page, 7)
    page.click('[name="link"]')
    link = page.input_value(".live-link input")
    state = {"lesson": ["7"], "size": ["200"], "draws": ["7"], "seed": ["1"]}
    assert parse_qs(urlsplit(link).query) == parse_qs(urlsplit(page.url).query) == state

    student = driver.new_page(browser, driver.PHONE)
    student.goto(link)
    ready(student, 7)
    assert picture(student) == picture(page)
    assert student.inner_text(".lesson-asked") == page.inner_text(".lesson-asked")
    assert page.inner_text(".lesson-answer") and not student.inner_text(".lesson-answer")
    for panel in student.locator(".lesson-panel").all():
        assert 300 < panel.bounding_box()["width"] <= driver.PHONE["width"]
    student.context.close()


def test_each_link_of_the_class_plan_opens_its_step(page, server):
    plan = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")
    links = re.findall(r"\]\(http://localhost:8501(\S+?)\)", plan)
    steps = [line for line in plan.splitlines() if re.match(r"\| \d", line)]
    assert len(steps) == 6 and all("http://localhost" in step for step in steps)
    for link in links:
        state = {name: text for name, (text,) in parse_qs(urlsplit(link).query).items()}
        if number := int(state.pop("lesson", 0)):
            controls = {each.name: each for each in LESSONS[number].controls(example.made_up())}
            for name, text in state.items():
                controls[name].parse(text)

    page.goto(server + next(link for link in links if link in steps[-1] and "classifiers" in link))
    answer = int(re.search(r"Over (\d+) false alarms", steps[-1])[1])
    expect(page.locator(".live-sentence")).to_contain_text("Flag nobody")
    for cost, start in ((answer + 0.1, "Use screening"), (answer - 0.1, "Flag nobody")):
        type_value(page, "fn", str(cost))
        expect(page.locator(".live-sentence")).to_contain_text(start)
