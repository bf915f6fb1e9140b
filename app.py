"""The dashboard's navigation. Serve it with `rocviz`, or with `streamlit run app.py`."""

import streamlit as st

from rocviz.ui.server import launch
from rocviz.ui.widgets import frame

PAGES = {
    "explore": ":material/show_chart:",
    "decide": ":material/task_alt:",
    "check": ":material/monitor_heart:",
    "learn": ":material/school:",
}
RESEARCH = {"study": ":material/science:", "sampling": ":material/account_tree:"}


def main() -> None:
    frame.draw()
    launch.load_libraries()
    sections = {
        heading: [
            st.Page(f"pages/{name}.py", title=name.capitalize(), icon=icon)
            for name, icon in pages.items()
        ]
        for heading, pages in (("", PAGES), ("Research", RESEARCH))
    }
    frame.run(st.navigation(sections, position="top"))


launch.set_session_lifetime()
app = st.App(main, routes=launch.routes(), lifespan=launch.lifespan, middleware=launch.middleware())
