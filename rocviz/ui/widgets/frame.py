"""What every page shares: title, logo, stylesheet, and the script that looks after its tab."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from rocviz.paths import ASSETS
from rocviz.ui.state import address, tab
from rocviz.ui.state.settings import resend_widgets, widgets_sent
from rocviz.ui.streamlit_internals import went_back
from rocviz.ui.widgets.live import files_address

_LOADER = """export default function (component) {
  const base = performance.getEntriesByType("navigation")[0].name;
  import(new URL(component.data.script, base)).then((tab) => tab.default(component));
}"""


def draw() -> None:
    logo = (ASSETS / "logo.svg").read_text(encoding="utf-8")
    st.set_page_config(page_title="rocviz", page_icon=logo, layout="wide")
    st.logo(logo, size="large")
    st.html(ASSETS / "style.css")


def run(page: st.Page) -> None:
    """Run `page` between a question from `assets/live/tab.js`, if it has one, and the answer."""
    script = {"script": f"{files_address()}tab.js"}
    hidden = st.container(key="tab-script")
    with hidden:
        line = _component()(key="tab-line", data=script, on_question_change=lambda: None)
    question = line.get("question") or {}
    if address.current_address().page != page.url_path:
        resend_widgets()
    address.enter(page.url_path, returning=_resume(question.get("resumed"), page) or went_back())
    answer = {"answered": question.get("stamp", 0)}
    try:
        page.run()
        widgets_sent()
        answer["opening"] = address.current_address().finish()
    finally:
        with hidden:
            _component()(key="tab-notes", data=script | answer | {"notes": tab.notes()})


def _resume(resumed: dict[str, Any] | None, page: st.Page) -> bool:
    """Whether the tab has just come back to the page that it was on."""
    if not resumed or st.session_state.get("resumed") == resumed["stamp"]:
        return False
    tab.resume(resumed["notes"])
    st.session_state["resumed"] = resumed["stamp"]
    return address.current_address().page == page.url_path


@st.cache_resource(show_spinner=False)
def _component() -> Callable[..., Any]:
    return st.components.v2.component("rocviz_tab", js=_LOADER, isolate_styles=False)
