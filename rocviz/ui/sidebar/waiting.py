"""What a visitor sees while models are fitted: progress, and a way to cancel."""

import time
from collections.abc import Callable, Hashable

import streamlit as st

from rocviz.ui.sidebar.trained import Progress
from rocviz.ui.state.source import Source
from rocviz.ui.streamlit_internals import Container

_CANCELLED = "cancelled fit"
_LONG_SECONDS = 2


def wait_for(
    main: Container, choices: Hashable, train: Callable[[Progress], Source]
) -> Source | None:
    """`train`'s source, or None if the visitor has cancelled it and kept the same `choices`.

    Streamlit ends a script at its next drawing once the visitor changes something or leaves.
    So drawing the progress is also what tells the fits that nobody waits.
    """
    if st.session_state.get(_CANCELLED) == choices:
        main.info("Fitting was cancelled. Fewer models, or a split without folds, take less time.")
        main.button("Fit the models", on_click=_cancel, args=[None], type="primary")
        return None
    _cancel(None)
    place = main.container(key="fitting").empty()
    started = time.monotonic()
    row: Container | None = None
    bar: Container | None = None
    offered = False

    def progress(done: int, total: int, model: str | None) -> None:
        nonlocal row, bar, offered
        row = row or place.container(
            key="fitting-row", horizontal=True, vertical_alignment="center"
        )
        bar = bar or row.empty()
        seconds = time.monotonic() - started
        text = f"Fitting {model}" if model else "Waiting for other fits"
        elapsed = f", {seconds:.0f} s" if seconds > _LONG_SECONDS else ""
        bar.progress(done / total, f"{text} ({done} of {total} fits done{elapsed})")
        if seconds > _LONG_SECONDS and not offered:
            offered = True
            row.button("Cancel", key="cancel-fit", on_click=_cancel, args=[choices])

    try:
        return train(progress)
    finally:
        place.empty()


def _cancel(choices: Hashable) -> None:
    st.session_state[_CANCELLED] = choices
