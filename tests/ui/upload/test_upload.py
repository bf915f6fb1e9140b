import gc
import json
import weakref

import pytest
from streamlit.testing.v1 import AppTest

import rocviz
from rocviz.data.dataset import Dataset
from rocviz.ui.state.tab import Tab
from rocviz.ui.upload.state import SLOT, File, Upload
from tests.inputs.tables import CLEAN, FOREST, LABELS, SVM, text_of


def script():
    import streamlit as st

    from rocviz.ui.upload.panel import upload_input, uploaded_dataset

    main = st.container()
    with st.sidebar:
        st.session_state["result"] = upload_input(main)
    st.session_state["dataset"] = uploaded_dataset()


def app_with(content=None):
    app = AppTest.from_function(script, default_timeout=60)
    if content is not None:
        app.session_state["tab"] = Tab(files={SLOT: Upload(File("mine.csv", content.encode()))})
    return app.run()


def upload_of(app):
    return app.session_state["tab"].files[SLOT]


def result(app):
    assert not app.exception
    return app.session_state["result"]


def opened(app):
    app.session_state["upload-account"] = True
    return app.run()


def test_a_rerun_gives_the_same_object_and_a_choice_reads_nothing_again():
    app = app_with(CLEAN)
    source, table = result(app), upload_of(app).file.table
    assert result(app.run()) is source and result(opened(app)) is source
    app.multiselect(key="choice-lower_is_positive").select("svm").run()
    assert result(app).validation.sample.lower_is_positive == {"svm"}
    assert upload_of(app).file.table is table


def test_a_removed_upload_is_freed_at_once():
    app = app_with(CLEAN)
    file = weakref.ref(upload_of(app).file)
    opened(app).button(key="remove-data").click().run()
    gc.collect()
    assert file() is None


def test_each_example_works_with_one_click():
    app = app_with()
    assert result(app) is None
    for name, models in (("scores", 3), ("scores-long", 3), ("classifiers", 5)):
        app.button(key=f"example-{name}.csv").click().run()
        assert len(result(app).validation.models) == models and not app.warning
        assert app.session_state["dataset"] is None
    app.button(key="example-features.csv").click().run()
    assert isinstance(result(app), Dataset) and app.session_state["dataset"] is result(app)
    assert result(app.button(key="remove-data").click().run()) is None


def test_questions_are_asked_in_turn():
    table = {"smoker": LABELS[::-1], "grade": [label + 1 for label in LABELS], "crp": SVM}
    app = app_with(text_of(table))
    for option in ("Scores to compare", "grade", "2"):
        assert result(app) is None and not app.error
        next(button for button in app.main.button if button.label == option).click().run()
    assert result(app).validation.sample.labels.tolist() == list(map(bool, LABELS))


def test_an_error_opens_the_controls_that_can_mend_it():
    app = app_with(CLEAN.replace("0.3\n", "high\n"))
    assert result(app) is None and "Row 4" in app.error[0].value
    app.multiselect(key="choice-scores").unselect("svm").run()
    assert result(app).validation.models == ("forest",)


def test_a_new_role_for_a_column_takes_it_from_the_old_one():
    content = text_of({"y": LABELS, "forest": FOREST, "w": range(1, 17, 2)})
    upload = Upload(File("mine.csv", content.encode())).with_choice("scores", ["forest", "w"])
    upload = upload.with_choice("lower_is_positive", ["w"]).with_choice("weights", "w")
    sample = upload.interpretation.data.validation.sample
    assert list(sample.scores) == ["forest"] and sample.weights[-1] == 15


def test_a_wrongly_guessed_label_is_changed_beside_the_question():
    table = {"class": ["a", "b", "c", "a"] * 2, "ill": LABELS, "forest": FOREST}
    app = app_with(text_of(table))
    assert result(app) is None and app.selectbox(key="answer-label").value == "class"
    app.selectbox(key="answer-label").select("ill").run()
    assert result(app).validation.sample.labels.tolist() == list(map(bool, LABELS))


def test_a_column_is_switched_to_a_category_and_back():
    app = opened(app_with().button(key="example-features.csv").click().run())
    name = result(app).features.select_dtypes(float).columns[0]
    assert name in result(app.multiselect(key="choice-categories").select(name).run()).levels
    assert name not in result(app.multiselect(key="choice-categories").unselect(name).run()).levels


def test_dropping_a_model_brings_back_the_rows_that_only_it_lacked():
    rows = (
        f"{n % 2},{n % 2 / 9 + n % 7 / 9},{n % 2 / 2 + n / 100 if n > 3 else ''}" for n in range(40)
    )
    whole = Upload(File("wide.csv", "\n".join(["label,fair,leaky", *rows]).encode()))
    assert len(whole.interpretation.data.validation.sample) == 36

    found = whole.without("leaky").interpretation

    assert found.data.validation.models == ("fair",)
    assert len(found.data.validation.sample) == 40
    assert not any("leaky" in hint for hint in found.account.hints)
    again = whole.without("leaky").with_all_models().interpretation
    assert again.data.validation.models == ("fair", "leaky")


def test_a_model_can_be_dropped_from_a_long_table():
    rows = [f"fair,{n},{n % 2},{n % 2 + n / 7}" for n in range(40)]
    rows += [f"leaky,{n},{n % 2},{n % 2 * 9 + n / 100}" for n in range(40)]
    whole = Upload(File("long.csv", "\n".join(["model,id,label,score", *rows]).encode()))
    assert any("leaky" in hint for hint in whole.interpretation.account.hints)

    found = whole.without("leaky").interpretation

    assert found.data.validation.models == ("fair",)
    assert not any("leaky" in hint for hint in found.account.hints)


def test_the_reference_outputs_need_no_other_question_on_the_page(shared):
    folder = shared / "reference" / "outputs"
    for case in json.loads((folder / "expected.json").read_text()):
        flags = dict(zip(case["flags"][::2], case["flags"][1::2], strict=True))
        upload = Upload(File(case["file"], (folder / case["file"]).read_bytes()))
        upload = upload.with_choice("positive", flags.get("--positive"))
        if case["may_ask"] and (asked := upload.interpretation.problem):
            yes = asked.options[0]
            upload = upload.with_choice(asked.field, asked.answers.get(yes, yes))
        sample = upload.interpretation.data.validation.sample
        pick = rocviz.select(sample.labels, sample.scores, prior=0.2, cost_fn=5).pick
        assert pick.expected_cost == pytest.approx(case["expected_cost"], abs=1e-6), case["file"]
