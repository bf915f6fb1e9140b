"""The sidebar of Explore and Decide: which data, and which models trained on it."""

from collections.abc import Callable

import streamlit as st

from rocviz.core.errors import InputError
from rocviz.core.numbers import percent
from rocviz.data import catalog
from rocviz.data.dataset import Dataset
from rocviz.learning.models import MODELS, PAPER_MODELS, model_named
from rocviz.learning.split import DEFAULT_SPLIT, PAPER_SPLITS, Split
from rocviz.live.glossary import define
from rocviz.study.plan import UPLOAD
from rocviz.ui.sidebar.opening import OPENING_DATASET, OPENING_SEED
from rocviz.ui.sidebar.trained import Progress, Trainer, built_in_source
from rocviz.ui.state.settings import Setting
from rocviz.ui.state.source import Source
from rocviz.ui.streamlit_internals import Container
from rocviz.ui.widgets.text import literal, show_error

MAX_SEED = 2**32 - 1


def _data_name(text: str) -> str:
    return text if text == UPLOAD else catalog.entry_named(text).name


def _model_names(text: str) -> list[str]:
    chosen = {model_named(name).name for name in text.split(",") if name}
    return [name for name in MODELS if name in chosen]


def _seed(text: str) -> int:
    if not 0 <= (seed := int(text)) <= MAX_SEED:
        raise ValueError(text)
    return seed


DATA = Setting("data", OPENING_DATASET, _data_name)
CHOSEN_MODELS = Setting("models", list(PAPER_MODELS), _model_names)
SPLIT = Setting("split", DEFAULT_SPLIT, Split.parse)
SEED = Setting("seed", OPENING_SEED, _seed)


def source_panel() -> Source | None:
    """Draw the panel. Without a source, the page already says what is needed."""
    main = st.container()
    try:
        with st.sidebar:
            return _uploaded(main) if _wants_upload() else _built_in(main)
    except InputError as error:
        with main:
            show_error(error)
        return None


def _wants_upload() -> bool:
    uploading = DATA.get() == UPLOAD
    if not uploading:
        st.session_state["last built-in"] = DATA.get()

    def switch() -> None:
        built_in = st.session_state.get("last built-in", OPENING_DATASET)
        DATA.set(UPLOAD if st.session_state["origin"] == "Your own" else built_in)

    st.session_state["origin"] = "Your own" if uploading else "Built in"
    options = ["Built in", "Your own"]
    st.segmented_control(
        "Data", options, key="origin", on_change=switch, required=True, width="stretch"
    )
    return uploading


def _built_in(main: Container) -> Source:
    name = DATA.widget(
        st.selectbox,
        "Data set",
        list(catalog.CATALOG),
        format_func=lambda name: catalog.CATALOG[name].title,
    )
    entry = catalog.CATALOG[name]
    st.caption(
        f"{literal(entry.description)}  \n**Positive:** {literal(entry.positive)} "
        f"({percent(entry.prior)} of {entry.rows:,} rows)."
    )
    try:
        return _trained(main, lambda *choices: built_in_source(name, *choices))
    finally:
        link = f" [Source]({entry.link})" if entry.link else ""
        st.caption(f"Data: {literal(entry.credit)}. Licence: {literal(entry.licence)}.{link}")


def _uploaded(main: Container) -> Source | None:
    from rocviz.ui.upload.panel import upload_input

    upload = upload_input(main)
    if not isinstance(upload, Dataset):
        st.session_state.pop("trainer", None)
        return upload
    # An upload's fits stay in its visitor's session, and go when the upload does.
    if st.session_state.get("trainer", (None,))[0] is not upload:
        st.session_state["trainer"] = (upload, Trainer(fits=14, sources=3, shared=False))
    trainer: Trainer = st.session_state["trainer"][1]
    return _trained(main, lambda *choices: trainer.source(upload, upload.name, *choices))


def _trained(main: Container, train: Callable[[Split, int, list[str], Progress], Source]) -> Source:
    models = CHOSEN_MODELS.widget(
        st.pills,
        "Models",
        list(MODELS),
        format_func=lambda name: MODELS[name].title,
        selection_mode="multi",
    )
    left, right = st.columns([5, 4])
    splits = sorted({*PAPER_SPLITS, SPLIT.get()})
    split = SPLIT.widget(left.selectbox, "Split", splits, help=define("split"))
    seed = SEED.widget(right.number_input, "Seed", 0, MAX_SEED, step=1, help=define("seed"))
    if not models:
        raise InputError("No model is chosen. Choose at least one in the sidebar.")

    bar = main.container(key="fitting").empty()

    def progress(done: int, title: str) -> None:
        bar.progress(done / len(models), f"Fitting {title} ({done + 1} of {len(models)})")

    try:
        return train(split, seed, models, progress)
    finally:
        bar.empty()
