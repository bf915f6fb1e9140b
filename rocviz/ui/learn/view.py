"""The Learn page: one lesson at a time, its state in the address, and the glossary."""

from functools import partial
from typing import Any

import streamlit as st

from rocviz.core.errors import InputError
from rocviz.live.glossary import glossary
from rocviz.ui.learn.content import lesson_content, lessons_page
from rocviz.ui.learn.lessons import LESSONS
from rocviz.ui.learn.lessons.example import MOST_CLASSIFIERS, Example, made_up, typed
from rocviz.ui.state.address import start_afresh
from rocviz.ui.state.settings import Setting, switch
from rocviz.ui.state.typed import CLASSIFIERS, LONGEST, STARTER, in_link, table_of
from rocviz.ui.widgets.live import live
from rocviz.ui.widgets.saving import offer_page
from rocviz.ui.widgets.text import show_error


def _lesson_number(text: str) -> int:
    if (number := int(text)) not in LESSONS:
        raise ValueError(text)
    return number


_LESSON: Setting[int | None] = Setting("lesson", None, _lesson_number)
_PRESENT = switch("present")


def _settings(number: int, example: Example) -> list[Setting[Any]]:
    """A lesson's prior is neither another lesson's nor Explore's."""
    scope = f"lesson {number} of {example.table}"
    return [
        Setting(control.name, control.default, control.parse, scope=scope)
        for control in LESSONS[number].controls(example)
    ]


def _example() -> Example:
    """The classifiers in the address, or else the made-up models."""
    if (value := CLASSIFIERS.get()) is not None:
        try:
            return typed(table_of(value))
        except InputError as error:
            show_error(InputError(f"The lessons show their built-in models instead. {error}"))
    return made_up()


@st.fragment
def lesson_view() -> None:
    number, example = _LESSON.get() or 1, _example()
    settings = _settings(number, example)
    values = {setting.name: setting.get() for setting in settings}
    values |= {_LESSON.name: number, _PRESENT.name: _PRESENT.get(), "owner": number}

    def receive(changed: dict[str, Any]) -> None:
        # After quick turns of the page, the browser may still hold an earlier lesson's values.
        if changed.get("owner") == number:
            for setting in settings:
                setting.receive(changed.get(setting.name))
        if (wanted := changed.get(_LESSON.name)) != number:
            start_afresh()
        _LESSON.receive(wanted)
        _PRESENT.receive(changed.get(_PRESENT.name))

    chosen = {n: {s.name: s.last() for s in _settings(n, example)} for n in LESSONS}
    offer_page(partial(lessons_page, example, number, chosen), "roc-lessons.html")
    content = lesson_content(number, example, values.get("seed", 0))
    live("learn", content, values, key="learn", on_change=receive)


def example_form() -> None:
    """Where a lecturer types the points of lessons 2 to 6."""

    def use() -> None:
        table = st.session_state["lesson-classifiers"]
        try:
            if len(in_link(table)) > LONGEST:
                raise InputError("This table is too long for a link. Shorten it.")
            typed(table)
        except InputError as error:
            st.session_state["lesson-refusal"] = error
        else:
            CLASSIFIERS.set(in_link(table))

    current = CLASSIFIERS.get()
    with st.expander("Teach with your own classifiers"), st.form("lesson-example", border=False):
        st.text_area(
            f"Up to {MOST_CLASSIFIERS}, for lessons 2 to 6: rates, or counts as name,tp,fp,fn,tn. "
            "They travel in every link and saved page.",
            table_of(current) if current else STARTER,
            key="lesson-classifiers",
            height=150,
        )
        if refusal := st.session_state.pop("lesson-refusal", None):
            show_error(refusal)
        with st.container(horizontal=True):
            st.form_submit_button("Use this table", on_click=use)
            if current:
                st.form_submit_button(
                    "Back to the built-in models", on_click=CLASSIFIERS.set, args=(None,)
                )


def glossary_view() -> None:
    st.header("Glossary", anchor="glossary")
    with st.container(key="glossary"):
        st.markdown("\n\n".join(f"**{term}.** {text}" for term, text in glossary().items()))
