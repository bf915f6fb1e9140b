"""The settings of a new run: a preset, and whatever the visitor changes in it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

import streamlit as st

from rocviz.core.errors import InputError
from rocviz.core.numbers import exact, parse_numbers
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
from rocviz.ui.state.settings import Setting, one_of, some_of, switch
from rocviz.ui.studies.run_panel import Request, on_demand, time_needed
from rocviz.ui.upload.feature_controls import table_for_new_study
from rocviz.ui.widgets.boxes import number_box, whole_number
from rocviz.ui.widgets.text import literal

_TYPED = {
    "prior_ratios": (
        "Prior ratios",
        "The test set's share of positives, divided by the training set's.",
    ),
    "costs_fn": ("FN costs", "The cost of a missed positive, where a false alarm costs 1."),
    "mismatches": (
        "Mismatches",
        "Selectors are also told a slope that is this many times the true one, as if the prior or "
        "the costs had been guessed wrongly.",
    ),
}
"""The factors whose values are typed, each with its label and its help."""


def new_run_form() -> Request:
    upload = table_for_new_study()
    presets = {name: preset.study for name, preset in PRESETS.items()}
    titles = {name: preset.title for name, preset in PRESETS.items()}
    captions = [_caption(presets[name], _seconds(name)) for name in PRESETS]
    if upload is not None:
        own = replace(presets[DEFAULT_PRESET], datasets=(UPLOAD,))
        presets, titles[UPLOAD] = {UPLOAD: own} | presets, literal(upload.name)
        captions.insert(0, _caption(own, own.total_seconds(upload)))
    name = one_of("preset", presets, DEFAULT_PRESET if upload is None else UPLOAD).widget(
        st.radio,
        "Preset",
        list(presets),
        format_func=titles.__getitem__,
        captions=captions,
        label_visibility="collapsed",
    )
    if upload is None:
        st.caption("To study your own table of features, upload it on Explore first.")
    datasets = {dataset: dataset for dataset in CATALOG}
    if upload is not None:
        datasets[UPLOAD] = upload.name
    settings = _settings(presets[name], name, datasets)
    # Changes count whether or not their boxes are drawn, so a form that has any opens on them.
    changed = any(setting.get() != setting.default for setting in settings.values())
    if box := on_demand("Change the settings", expanded=changed):
        with box:
            _draw(settings, datasets)
    covariate = switch("then-covariate").widget(
        st.checkbox,
        "Then measure covariate shift",
        help="For Figures 9, 14 and 18. It starts once the main results are up, and takes many "
        "times as long. You can also add it to a run later.",
    )
    chosen = {field: setting.get() for field, setting in settings.items()}
    chosen |= {field: _numbers(chosen[field], label) for field, (label, _) in _TYPED.items()}
    study = replace(presets[name], **chosen)
    stage = study.covariate_stage() if covariate else None
    return Request(study, upload if UPLOAD in study.datasets else None, stage)


def _caption(study: SelectionStudy, cpu_seconds: float) -> str:
    size = f"{counted(len(study.datasets), 'set')}, {study.repeats} repeats"
    grid = ", all splits and shifts" if len(study.splits) > 1 else ""
    return f"{size}{grid}  \n{time_needed(cpu_seconds).capitalize()}"


@cache
def _seconds(preset: str) -> float:
    return PRESETS[preset].study.total_seconds()


def _settings(
    preset: SelectionStudy, name: str, datasets: Iterable[str]
) -> dict[str, Setting[Any]]:
    """Each preset has its own changes, so choosing another starts from that one's values."""

    def address(field: str) -> str:
        return f"{name}-{field.replace('_', '-')}"

    offered = {"shifts": SHIFTS, "datasets": datasets, "models": MODELS}
    offered["selectors"] = study_selectors()
    return {
        "repeats": Setting(address("repeats"), preset.repeats, whole_number(1, MAX_REPEATS)),
        "seed": Setting(address("seed"), preset.seed, whole_number(0, MAX_SEED)),
        "splits": Setting(address("splits"), preset.splits, _parts),
        **{f: Setting(address(f), _written(getattr(preset, f)), _as_read) for f in _TYPED},
        **{f: some_of(address(f), options, getattr(preset, f)) for f, options in offered.items()},
    }


def _draw(settings: Mapping[str, Setting[Any]], datasets: Mapping[str, str]) -> None:
    def several(field: str, label: str, options: Iterable[str], **more: Any) -> None:
        settings[field].widget(st.multiselect, label, list(dict.fromkeys(options)), **more)

    number_box(settings["repeats"], "Repeats", f"a whole number from 1 to {MAX_REPEATS:,}")
    for field, (label, explanation) in _TYPED.items():
        settings[field].widget(st.text_input, label, help=explanation, autocomplete="off")
    splits = (*map(str, PAPER_SPLITS), *settings["splits"].get())
    several("splits", "Splits", splits, accept_new_options=True, help=define("split"))
    several("shifts", "Label shift", SHIFTS, format_func=lambda shift: SHIFTS[shift].title)
    several("datasets", "Data sets", datasets, format_func=datasets.__getitem__)
    several("models", "Models", MODELS, format_func=lambda model: MODELS[model].title)
    several("selectors", "Selectors", study_selectors(), format_func=title_of)
    wanted = f"a whole number from 0 to {MAX_SEED}"
    number_box(settings["seed"], "Seed", wanted, help=define("seed"))


def _parts(text: str) -> tuple[str, ...]:
    return tuple(filter(None, text.split(",")))


def _written(numbers: Iterable[float]) -> str:
    return ", ".join(map(exact, numbers))


def _as_read(text: str) -> str:
    """The box shows the numbers that the run will use. A mistake stays there, to be mended."""
    try:
        return _written(parse_numbers(text))
    except InputError:
        return text


def _numbers(text: str, label: str) -> tuple[float, ...]:
    try:
        return parse_numbers(text)
    except InputError:
        raise InputError(f"{label} must be numbers with commas between, as in 0.5, 1, 2.") from None
