"""The sidebar of Explore and Decide: which data, and which models trained on it."""

from functools import partial

import streamlit as st

from rocviz.core.errors import InputError
from rocviz.core.numbers import percent
from rocviz.data import catalog
from rocviz.data.dataset import Dataset
from rocviz.inputs.roles.features import study_table
from rocviz.learning.cross_validation import (
    CROSS_VALIDATIONS,
    AnySplit,
    CrossValidation,
    parse_split,
)
from rocviz.learning.models import MODELS, PAPER_MODELS, model_named
from rocviz.learning.split import DEFAULT_SPLIT, PAPER_SPLITS, Split
from rocviz.live.glossary import define
from rocviz.study.plan import UPLOAD
from rocviz.ui.sidebar.opening import OPENING_DATASET, OPENING_SEED, follow_data
from rocviz.ui.sidebar.trained import Recipe, Trainer, built_in_source
from rocviz.ui.sidebar.waiting import wait_for
from rocviz.ui.state.links import AS_STUDY
from rocviz.ui.state.settings import Setting
from rocviz.ui.state.source import Source
from rocviz.ui.state.typed import CLASSIFIERS
from rocviz.ui.streamlit_internals import Container
from rocviz.ui.widgets.boxes import number_box, whole_number
from rocviz.ui.widgets.text import literal, show_error

MAX_SEED = 2**32 - 1


def _data_name(text: str) -> str:
    return text if text == UPLOAD else catalog.entry_named(text).name


def _model_names(text: str) -> list[str]:
    chosen = {model_named(name).name for name in text.split(",") if name}
    return [name for name in MODELS if name in chosen]


DATA = Setting("data", OPENING_DATASET, _data_name)
CHOSEN_MODELS = Setting("models", list(PAPER_MODELS), _model_names)
SPLIT: Setting[AnySplit] = Setting("split", DEFAULT_SPLIT, parse_split)
UPLOAD_SPLIT: Setting[AnySplit] = Setting("split", CrossValidation(), parse_split, scope=UPLOAD)
SEED = Setting("seed", OPENING_SEED, whole_number(0, MAX_SEED))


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
    if CLASSIFIERS.get() and DATA.given() is None:
        DATA.set(UPLOAD)
    uploading = DATA.get() == UPLOAD
    follow_data(SEED, uploading=uploading)
    if not uploading:
        st.session_state["last built-in"] = DATA.get()

    def switch() -> None:
        built_in = st.session_state.get("last built-in", OPENING_DATASET)
        DATA.set(UPLOAD if st.session_state["origin"] == "Your own" else built_in)
        CLASSIFIERS.set(None)
        _default_training()

    st.session_state["origin"] = "Your own" if uploading else "Built in"
    options = ["Built in", "Your own"]
    st.segmented_control(
        "Data", options, key="origin", on_change=switch, required=True, width="stretch"
    )
    return uploading


def _built_in(main: Container) -> Source | None:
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
        choices = _training_choices(SPLIT)
        return wait_for(main, (name, *choices), partial(built_in_source, name, *choices))
    finally:
        link = f" [Source]({entry.link})" if entry.link else ""
        st.caption(f"Data: {literal(entry.credit)}. Licence: {literal(entry.licence)}.{link}")


def _uploaded(main: Container) -> Source | None:
    from rocviz.ui.upload import costs
    from rocviz.ui.upload.panel import upload_input

    costs.read_cost_columns()
    upload = upload_input(main)
    with main:
        costs.cost_offer()
    if isinstance(upload, Dataset):
        return _trained(main, upload)
    st.session_state.pop("trainer", None)
    return upload


def _trained(main: Container, upload: Dataset) -> Source | None:
    # An upload's fits stay in its visitor's session, and go when the upload does.
    if st.session_state.get("trainer", (None,))[0] is not upload:
        st.session_state["trainer"] = (upload, Trainer(fits=14, sources=3, shared=False))
    trainer: Trainer = st.session_state["trainer"][1]
    split, seed, models = _training_choices(UPLOAD_SPLIT)
    recipe = Recipe(split, seed, models, as_study=AS_STUDY.get() and isinstance(split, Split))
    dataset = _as_in_study(upload) if recipe.as_study else upload
    train = partial(trainer.source, dataset, upload.name, recipe)
    return wait_for(main, (id(upload), recipe), train)


def _as_in_study(upload: Dataset) -> Dataset:
    complete = len(upload.for_studies)
    rows = "" if complete == len(upload) else f", on the {complete:,} complete rows"
    st.caption(f"Trained as in the study{rows}.")
    st.button("Train on every row", on_click=_default_training)
    return study_table(upload)


def _default_training() -> None:
    for setting in (SPLIT, UPLOAD_SPLIT, AS_STUDY):
        setting.set(None)


def _training_choices(splitting: Setting[AnySplit]) -> tuple[AnySplit, int, tuple[str, ...]]:
    models = CHOSEN_MODELS.widget(
        st.pills,
        "Models",
        list(MODELS),
        format_func=lambda name: MODELS[name].title,
        selection_mode="multi",
    )
    left, right = st.columns([2, 1])
    splits = list(dict.fromkeys([*CROSS_VALIDATIONS, *PAPER_SPLITS, splitting.get()]))
    split = splitting.widget(
        left.selectbox, "Split", splits, format_func=_split_title, help=define("split")
    )
    with right:
        seed = number_box(SEED, "Seed", "a whole number from 0", help=define("seed"))
    if not models:
        raise InputError("No model is chosen. Choose at least one in the sidebar.")
    return split, seed, tuple(models)


def _split_title(split: AnySplit) -> str:
    if isinstance(split, Split):
        return str(split)
    return f"CV, {split.test}% test" if split.test else f"{split.folds}-fold CV"
