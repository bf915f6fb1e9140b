"""The drag in Firefox and in WebKit: on the server, and in saved pages."""

import shutil

import pytest

import rocviz
from rocviz.core.numbers import parse_share
from rocviz.ui.learn.content import lessons_page
from rocviz.ui.learn.lessons import example
from rocviz.ui.sidebar.trained import opening_source
from tests import confusion
from tests.browser import engines
from tests.browser.saved import LABELS, SCORES, rule_at

PRESS, RELEASE = ({"type": name, "button": 0} for name in ("pointerDown", "pointerUp"))


@pytest.fixture(scope="module", params=engines.PROGRAMS)
def engine(request, require, tmp_path_factory):
    require(*engines.PROGRAMS[request.param])
    folder = tmp_path_factory.mktemp(request.param)
    with getattr(engines, request.param)(folder) as browser:
        yield browser
    shutil.rmtree(folder, ignore_errors=True)


def read(engine, selector, part="textContent"):
    return engine.evaluate(f"document.querySelector({selector!r})?.{part}")


def settled(engine):
    engines.until(lambda: read(engine, ".live", "dataset.settled") == "true", "no answer came")


def drag(engine, selector, *shares):
    """Hold the button down, and pause at each share of the element's width."""
    read(engine, selector, "scrollIntoView({ block: 'center' })")
    box = read(engine, selector, "getBoundingClientRect().toJSON()")

    def move(share):
        x, y = box["x"] + share * box["width"], box["y"] + box["height"] / 2
        return {"type": "pointerMove", "x": round(x), "y": round(y)}

    def prior():
        return parse_share(read(engine, '[name="prior-exact"]', "value") + "%")

    engine.perform([move(shares[0] - 0.05), PRESS])
    for share in shares:
        before = prior()
        engine.perform([move(share)])
        engines.until(lambda before=before: prior() != before, "the drag moved nothing")
        yield prior()
    engine.perform([RELEASE])


def picked(engine):
    return read(engine, '[data-selectors~="rocch"] .explore-rule')


def test_explore_follows_a_drag_before_python_hears_of_it(engine, server):
    sample = opening_source().validation.sample
    engine.open(f"{server}/?seed=0&fn=3")
    settled(engine)
    for selector in ('input[name="prior"]', ".live-cost"):
        rules = set()
        for prior in drag(engine, selector, 0.3, 0.5, 0.7):
            assert read(engine, ".live", "dataset.settled") == "false"
            assert picked(engine) == rule_at(sample.labels, sample.scores, prior=prior, cost_fn=3)
            rules.add(picked(engine))
        assert len(rules) > 1
        settled(engine)
        assert f"prior={prior}" in engine.evaluate("location.search")


def test_a_report_follows_a_drag_from_a_file(engine, tmp_path):
    rocviz.select(LABELS, SCORES, prior=0.1, cost_fn=5).save(report := tmp_path / "report.html")
    engine.open(report.as_uri())
    settled(engine)
    for prior in drag(engine, 'input[name="prior"]', 0.3, 0.45, 0.6):
        assert picked(engine) == rule_at(LABELS, SCORES, prior=prior, cost_fn=5)


def test_a_saved_lesson_follows_a_drag_from_a_file(engine, tmp_path):
    made_up = example.made_up()
    corners = list(zip(*made_up.space.hull.corners, strict=True))
    (saved := tmp_path / "lessons.html").write_text(lessons_page(made_up, 4, {}), encoding="utf-8")
    engine.open(saved.as_uri())
    settled(engine)
    for prior in drag(engine, 'input[name="prior"]', 0.15, 0.35, 0.9):
        best = confusion.best_place("f1", prior, 1, 1, corners) + 1
        assert read(engine, "[data-best]", "dataset.best") == str(best)
