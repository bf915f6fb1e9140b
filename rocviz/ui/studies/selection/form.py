"""The settings of a new run: a preset, and whatever the visitor changes in it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import streamlit as st

from rocviz.core.errors import InputError
from rocviz.data.catalog import CATALOG
from rocviz.figures.selection_study.panels import title_of
from rocviz.inputs.cells import counted
from rocviz.learning.label_shift import SHIFTS
from rocviz.learning.models import MODELS
from rocviz.learning.split import PAPER_SPLITS
from rocviz.live.glossary import define
from rocviz.study.plan import UPLOAD
from rocviz.study.selection.environments import MAX_REPEATS, MAX_SEED
from rocviz.study.selection.presets import DEFAULT_PRESET, PRESETS
from rocviz.study.selection.study import SelectionStudy, study_selectors
from rocviz.ui.studies.run_panel import Request, on_demand, time_needed
from rocviz.ui.upload.panel import uploaded_dataset

RATIO_HELP = "The test set's share of positives, divided by the training set's."
MISMATCH_HELP = (
    "Selectors are also told a slope that is this many times the true one, as if the prior or "
    "the costs had been guessed wrongly."
)


def new_run_form() -> Request:
    upload = uploaded_dataset()
    presets = {name: preset.study for name, preset in PRESETS.items()}
    titles = {name: preset.title for name, preset in PRESETS.items()}
    captions = [_caption(presets[name], _seconds(name)) for name in PRESETS]
    if upload is not None:
        presets[UPLOAD] = replace(presets[DEFAULT_PRESET], datasets=(UPLOAD,))
        titles[UPLOAD] = "Your table"
        captions.append(_caption(presets[UPLOAD], presets[UPLOAD].total_seconds(upload)))
    name = st.radio(
        "Preset",
        list(presets),
        list(presets).index(DEFAULT_PRESET),
        titles.__getitem__,
        captions=captions,
        label_visibility="collapsed",
    )
    if upload is None:
        st.caption("To study your own table of features, upload it on Explore first.")
    changes: dict[str, Any] = {}
    if settings := on_demand("Change the settings"):
        with settings:
            changes = _changes(presets[name], name, [*CATALOG, *[UPLOAD] * (upload is not None)])
    covariate = st.checkbox(
        "Then measure covariate shift",
        help="For Figures 9, 14 and 18. It starts once the main results are up, and takes many "
        "times as long. You can also add it to a run later.",
    )
    study = replace(presets[name], **changes)
    stage = study.covariate_stage() if covariate else None
    return Request(study, upload if UPLOAD in study.datasets else None, stage)


def _caption(study: SelectionStudy, cpu_seconds: float) -> str:
    size = f"{counted(len(study.datasets), 'set')}, {study.repeats} repeats"
    grid = ", all splits and shifts" if len(study.splits) > 1 else ""
    return f"{size}{grid}  \n{time_needed(cpu_seconds).capitalize()}"


@cache
def _seconds(preset: str) -> float:
    return PRESETS[preset].study.total_seconds()


def _changes(preset: SelectionStudy, name: str, datasets: Sequence[str]) -> dict[str, Any]:
    """Draw every widget before any is checked, so that a mistake in one hides no other."""
    changes: dict[str, Any] = {}
    typed = []

    def several(field: str, label: str, options: Sequence[str], **more: Any) -> None:
        opening = getattr(preset, field)
        chosen = st.multiselect(label, options, opening, key=f"{name}:{field}", **more)
        changes[field] = tuple(chosen)

    def numbers(field: str, label: str, explanation: str) -> None:
        opening = ", ".join(f"{value:g}" for value in getattr(preset, field))
        text = st.text_input(label, opening, key=f"{name}:{field}", help=explanation)
        typed.append((field, text, label))

    repeats = st.number_input("Repeats", 1, MAX_REPEATS, preset.repeats, key=f"{name}:repeats")
    numbers("prior_ratios", "Prior ratios", RATIO_HELP)
    numbers("costs_fn", "FN costs", "The cost of a missed positive, where a false alarm costs 1.")
    numbers("mismatches", "Mismatches", MISMATCH_HELP)
    splits = [str(split) for split in PAPER_SPLITS]
    several("splits", "Splits", splits, accept_new_options=True, help=define("split"))
    several("shifts", "Label shift", list(SHIFTS), format_func=lambda shift: SHIFTS[shift].title)
    several(
        "datasets", "Data sets", datasets, format_func=lambda n: n if n != UPLOAD else "your table"
    )
    several("models", "Models", list(MODELS), format_func=lambda model: MODELS[model].title)
    several("selectors", "Selectors", study_selectors(), format_func=title_of)
    seed = st.number_input(
        "Seed", 0, MAX_SEED, preset.seed, key=f"{name}:seed", help=define("seed")
    )
    changes |= {field: _numbers(text, label) for field, text, label in typed}
    return changes | {"repeats": repeats, "seed": seed}


def _numbers(text: str, label: str) -> tuple[float, ...]:
    try:
        return tuple(float(word) for word in text.replace(",", " ").split())
    except ValueError:
        raise InputError(f"{label} must be numbers with commas between, as in 0.5, 1, 2.") from None
