"""The Learn page: one lesson at a time, its state in the address, and the glossary."""

import json
from typing import Any

import streamlit as st

from rocviz.live.glossary import glossary
from rocviz.ui.learn.lessons import LESSONS
from rocviz.ui.state.address import start_afresh
from rocviz.ui.state.cache import remembered
from rocviz.ui.state.settings import Setting, switch
from rocviz.ui.widgets.live import live


def _lesson_number(text: str) -> int:
    if (number := int(text)) not in LESSONS:
        raise ValueError(text)
    return number


_LESSON: Setting[int | None] = Setting("lesson", None, _lesson_number)
_PRESENT = switch("present")


def lesson_content(number: int, seed: int = 0) -> str:
    """A lesson as JSON, worked out once for all visitors."""
    lesson = LESSONS[number]

    def build() -> str:
        content = {
            "number": number,
            "name": lesson.name,
            "titles": [each.text["title"] for each in LESSONS.values()],
            "controls": [control.describe() for control in lesson.controls],
        }
        return json.dumps(content | lesson.text | lesson.facts(seed), separators=(",", ":"))

    return remembered(lesson, seed, build)


@st.fragment
def lesson_view() -> None:
    number = _LESSON.get() or 1
    # A lesson's prior is neither another lesson's nor Explore's.
    settings: list[Setting[Any]] = [
        Setting(control.name, control.default, control.parse, scope=f"lesson {number}")
        for control in LESSONS[number].controls
    ]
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

    content = lesson_content(number, values.get("seed", 0))
    live("learn", content, values, key="learn", on_change=receive)


def glossary_view() -> None:
    st.header("Glossary", anchor="glossary")
    with st.container(key="glossary"):
        st.markdown("\n\n".join(f"**{term}.** {text}" for term, text in glossary().items()))
