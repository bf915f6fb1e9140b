from dataclasses import replace

import numpy as np
import pandas as pd
from streamlit.testing.v1 import AppTest

import rocviz
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.ui.check.inputs import NEW_ROWS, RECORD
from rocviz.ui.state.source import Source
from rocviz.ui.state.tab import Tab
from rocviz.ui.widgets.files import KeptFile

RNG = np.random.default_rng(0)
LABELS = RNG.random(2_000) < 0.2
OLD, SAME = RNG.normal(2 * LABELS, size=(2, 2_000))
SPACES = [ScoreSpace(Sample(LABELS, {"m": scores})) for scores in (OLD, SAME)]
SOURCE = Source("made up", *SPACES, 0.2, test_features=pd.DataFrame({"sex": ["f", "m"] * 1_000}))


def script(source):
    from rocviz.ui.check.view import check_view

    check_view(source)


def page_of(source, files=None, **query):
    page = AppTest.from_function(script, args=(source,), default_timeout=60)
    page.session_state["tab"] = Tab(files=files or {})
    page.query_params.update(query)
    assert not page.run().exception
    return page


def answer(page):
    return page.subheader[0].value.replace("\\", "")


def file_of(**columns):
    return KeptFile("new.csv", pd.DataFrame(columns).to_csv(index=False).encode())


def test_the_examples_need_no_upload():
    page = page_of(SOURCE)
    assert (
        answer(page)
        == rocviz.select(LABELS, {"m": OLD}, prior=0.2).check(LABELS, {"m": SAME}).sentence
    )
    assert page.header[0].value == "By sex"
    drift = page_of(SOURCE, rows="drift")
    assert any("a new threshold is enough" in text.value for text in drift.markdown)


def test_new_rows_are_held_to_the_conditions_on_decide():
    page = page_of(SOURCE, {NEW_ROWS: file_of(m=SAME + 2)}, **{"max-flag-rate": "0.1"})
    assert answer(page).endswith("against a limit of 10%.")


def test_a_saved_record_needs_no_source_and_a_question_can_be_answered():
    record = KeptFile("d.json", rocviz.select(LABELS, {"m": OLD}).to_json().encode())
    assert answer(page_of(None, {RECORD: record})) == "Does the rule still work?"
    new = file_of(label=LABELS, m=SAME, date=["01/02/2026", "01/06/2026"] * 1_000)
    page = page_of(None, {RECORD: record, NEW_ROWS: new})
    next(button for button in page.button if button.label.startswith("day")).click().run()
    assert answer(page).startswith("The rule still holds") and page.header[0].value == "By month"
    page = page_of(None, {RECORD: KeptFile("d.json", b"{}"), NEW_ROWS: new})
    assert "not a decision record" in page.error[0].value


def test_features_in_place_of_scores_are_told_how_to_get_scores():
    trained = replace(SOURCE, fits=(None,))
    page = page_of(trained, {NEW_ROWS: file_of(label=LABELS, age=OLD, income=SAME)})
    assert "Score these rows first" in page.error[0].value
