"""Bringing one's own data: the uploader in the sidebar, and what came of it above the plot."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from rocviz.data.dataset import Dataset
from rocviz.ui.starlette_internals import UPLOADS_IN_MEMORY
from rocviz.ui.state.conditions import keep_conditions
from rocviz.ui.state.source import Source
from rocviz.ui.state.typed import CLASSIFIERS, STARTER, in_link, table_of
from rocviz.ui.streamlit_internals import Container
from rocviz.ui.upload.account import show_interpretation
from rocviz.ui.upload.examples import example_list, welcome
from rocviz.ui.upload.state import SLOT, File, Upload, change_upload, current_upload, set_upload
from rocviz.ui.widgets.files import file_name, say_if_lost, uploader

FILE_TYPES = [
    "csv",
    "tsv",
    "txt",
    "xlsx",
    "xls",
    "parquet",
    "json",
    "jsonl",
    "ndjson",
    "sav",
    "dta",
    "gz",
]

_TYPED = "typed table"


def upload_input(main: Container) -> Source | Dataset | None:
    """Draw the controls where this is called, and questions, errors and the account in `main`.

    The result is the same object for as long as the files and the choices stay the same.
    """
    _follow_link()
    upload = current_upload()
    if upload is None:
        _uploader("Scores, classifiers or features", "data", _start)
        if UPLOADS_IN_MEMORY.is_set():
            st.caption("It stays in memory for this visit, and no one else can see it.")
        else:
            st.caption("On this server, a large upload may pass through a temporary file on disk.")
        with main:
            keep_conditions()
            say_if_lost(SLOT)
            welcome()
    else:
        file_name(upload.file.title, "data", _remove)
        with main, st.spinner("Reading the file…"):
            found = upload.interpretation
        with main:
            show_interpretation(upload)
        with st.expander("Another file"):
            _uploader("Replace the file", "data", _start)
            if not isinstance(found.data, Dataset) and not _typed_table():
                _uploader("Or add another model's file, with the same ids", "more", _add)
        if upload.test_file or isinstance(found.data, Source):
            _test_file_input(upload)
    _typed_input()
    with st.expander("Examples"):
        example_list()
    return upload.interpretation.data if upload else None


def uploaded_dataset() -> Dataset | None:
    """This visitor's table of features as the studies take it, once its questions are settled."""
    upload = current_upload()
    data = upload.interpretation.data if upload else None
    return data.for_studies if isinstance(data, Dataset) else None


def _start(file: File) -> None:
    CLASSIFIERS.set(None)
    set_upload(Upload(file))


def _add(file: File) -> None:
    if upload := current_upload():
        _start(replace(upload.file, others=(*upload.file.others, file)))


def _remove() -> None:
    CLASSIFIERS.set(None)
    set_upload(None)


def _typed_table() -> str | None:
    upload = current_upload()
    return upload.file.content.decode() if upload and upload.file.name == _TYPED else None


def _follow_link() -> None:
    """Typed classifiers are in the address, unlike a file. A link never replaces a file."""
    linked, typed = CLASSIFIERS.get(), _typed_table()
    if linked and (current_upload() is None or (typed and in_link(typed) != linked)):
        _start(File(_TYPED, table_of(linked).encode()))
    typed = _typed_table()
    CLASSIFIERS.receive(in_link(typed) if typed else None)


def _uploader(
    label: str, slot: str, receive: Callable[[File], None], *, hide_label: bool = False
) -> None:
    uploader(
        label,
        slot,
        FILE_TYPES,
        lambda name, content: receive(File(name, content)),
        label_visibility="collapsed" if hide_label else "visible",
    )


def _test_file_input(upload: Upload) -> None:
    def attach(file: File | None) -> None:
        change_upload(lambda upload: replace(upload, test_file=file))

    if upload.test_file:
        st.caption("Test scores")
        file_name(upload.test_file.name, "test", lambda: attach(None))
    elif isinstance(source := upload.interpretation.data, Source) and source.test is None:
        with st.expander("Add test scores"):
            st.caption("The same columns for other cases: they show how well the pick holds up.")
            _uploader("Test scores", "test", attach, hide_label=True)


def _typed_input() -> None:
    def use() -> None:
        _start(File(_TYPED, st.session_state["typed"].encode()))

    with st.expander("Type classifiers"), st.form("typed-classifiers", border=False):
        st.text_area(
            "Rates, or counts as name,tp,fp,fn,tn",
            _typed_table() or STARTER,
            key="typed",
            height=150,
            persist_state="session",
        )
        st.caption("A table of up to 2,000 characters becomes part of this page's address.")
        st.form_submit_button("Use this table", on_click=use)
