"""The live component: controls whose pictures move during the drag.

Python sends a scene everything that it can need, and the scene's script in `assets/live/scenes`
draws it and looks things up. The controls' values come back when they are released.
"""

from collections.abc import Callable, Mapping
from functools import cache
from hashlib import sha256
from typing import Any

import streamlit as st

from rocviz.live.bundle import SCRIPTS, styles

FILES = "rocviz-files"


def live(
    scene: str,
    content: str,
    values: Mapping[str, object],
    *,
    key: str,
    on_change: Callable[[dict[str, Any]], None],
    exact: object = None,
) -> None:
    """Show a scene.

    Parameters
    ----------
    content : str
        JSON that is costly to draw. It is sent, and the scene rebuilt, only when it changes.
    values : mapping
        The controls' values.
    on_change : callable
        Gets the controls' values after a release, before the page reruns.
    exact : object
        Python's answer at exactly `values`, which the scene prefers to a look-up.
    """
    report = st.session_state.get(key, {}).get("report") or {}
    digest = sha256(content.encode()).hexdigest()[:16]
    # By themselves the styles are the same message every time, which Streamlit sends once.
    _styles()(key=f"live-preload-styles-{key}")
    _component()(
        key=key,
        data={
            "files": files_address(),
            "scene": scene,
            "digest": digest,
            "content": None if report.get("holds") == digest else content,
            "values": dict(values),
            "exact": exact,
            "answers": report.get("stamp"),
        },
        on_report_change=lambda: on_change(
            (st.session_state[key]["report"] or {}).get("values", {})
        ),
    )


def preload(scene: str) -> None:
    """Let the browser fetch a scene's scripts while Python is still working on its content."""
    _component()(key=f"live-preload-{scene}", data={"files": files_address(), "scene": scene})


@st.cache_resource(show_spinner=False)
def _component() -> Callable[..., object]:
    loader = (SCRIPTS / "loader.js").read_text(encoding="utf-8")
    return st.components.v2.component("rocviz_live", js=loader, isolate_styles=False)


@st.cache_resource(show_spinner=False)
def _styles() -> Callable[..., object]:
    return st.components.v2.component("rocviz_styles", html=" ", css=styles(), isolate_styles=False)


@cache
def files_address() -> str:
    fingerprint = sha256()
    for path in sorted(SCRIPTS.rglob("*.js")):
        fingerprint.update(path.read_bytes())
    return f"{FILES}/{fingerprint.hexdigest()[:12]}/"
