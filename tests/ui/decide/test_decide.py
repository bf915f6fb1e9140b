import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from rocviz.core.roc import spaces
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ClassifierSpace, ScoreSpace
from rocviz.ui.state.source import Source

RNG = np.random.default_rng(0)
LABELS = RNG.random(300) < 0.3
P_VALUES = 1 / (1 + np.exp(2 * LABELS + RNG.normal(size=300)))


def script(source):
    from rocviz.ui.decide.view import decide_view

    decide_view(source)


def page_of(space, **query):
    page = AppTest.from_function(script, args=(Source("made up", space, None, space.prior),))
    page.query_params.update(query)
    return run(page)


def run(page):
    page.run(timeout=60)
    assert not page.exception
    return page


def answer(page):
    return page.subheader[0].value.replace("\\", "")


def box(page, label):
    return next(box for box in page.text_input if box.label.startswith(label))


@pytest.fixture
def weighted():
    weights = RNG.uniform(0.5, 3, 300)
    return ScoreSpace(Sample(LABELS, {"p": P_VALUES}, weights, frozenset({"p"})))


def test_limits_and_ranges_answer_without_sorting_again(weighted, monkeypatch):
    page = page_of(weighted, prior="0.1", **{"prior-low": "0.05"})
    free = answer(page)
    assert "or less" in free
    monkeypatch.setattr(spaces, "curves_of", pytest.fail)
    box(page, "Highest prior").set_value("60")
    safest = answer(run(page))
    box(page, "Least sensitivity").set_value("99")
    assert len({free, safest, answer(run(page))}) == 3
    assert page.query_params["min-sensitivity"] in ("0.99", ["0.99"])


def test_an_eased_number_of_flags_stays_in_its_own_box(weighted):
    page = page_of(weighted, prior="0.1", **{"max-flags": "100", "min-sensitivity": "0.9"})
    button = next(button for button in page.button if "flags in 10,000 cases" in button.label)
    offered = button.label
    button.click()
    assert answer(run(page)).startswith("Use p")
    assert f"at most {int(box(page, 'Most flags').value):,} flags" in offered
    assert box(page, "Greatest flag rate").value == ""


def test_an_impossible_prior_is_refused_aloud(weighted):
    page = page_of(weighted, prior="0.1")
    box(page, "Prior").set_value("100")
    run(page)
    assert "below 100" in page.toast[0].value
    assert box(page, "Prior").value == "10"


def test_an_estimated_prior_fills_the_range_when_asked(weighted):
    page = page_of(weighted, prior="0.1")
    before = answer(page)
    content = "\n".join(["p", *map(str, [*P_VALUES[LABELS]] * 3 + [*P_VALUES])])
    page.file_uploader[0].set_value(("new.csv", content.encode(), "text/csv"))
    assert answer(run(page)) == before
    next(button for button in page.button if "as the prior" in button.label).click()
    run(page)
    low, prior, high = (
        float(box(page, name).value) for name in ("Lowest prior", "Prior", "Highest prior")
    )
    assert low < prior < high
    assert low < 100 * 4 * LABELS.sum() / (3 * LABELS.sum() + len(LABELS)) < high


def test_classifiers_are_told_why_scores_are_needed():
    space = ClassifierSpace(["A", "B"], np.array([0.1, 0.3]), np.array([0.5, 0.8]))
    page = page_of(space, selector="blend")
    assert answer(page).startswith("Use B")
    assert any("Blend needs" in warning.value for warning in page.warning)
    assert any("no code to export" in note.value for note in page.info)
    assert any("Estimating the prior needs" in note.value for note in page.caption)
