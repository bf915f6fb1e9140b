"""Check's inputs: the decision, the new rows, and how to read and judge them."""

from dataclasses import replace
from typing import Any

import streamlit as st

from rocviz.core.checking.findings import DEFAULT_TOLERANCE
from rocviz.core.errors import InputError
from rocviz.core.numbers import parse_share
from rocviz.decision.library import decision_from_json
from rocviz.decision.new_rows import Names, roles_in
from rocviz.inputs.cells import quoted
from rocviz.inputs.questions import Question
from rocviz.inputs.reading import Table, read_table
from rocviz.inputs.roles.columns import is_date
from rocviz.inputs.roles.long_tables import named_model_column
from rocviz.ui.check.examples import Case, drift_case, held_out_case
from rocviz.ui.decide.inputs import conditions_input, folded_input
from rocviz.ui.decide.view import decision_on
from rocviz.ui.sidebar.source_panel import source_panel
from rocviz.ui.state import tab
from rocviz.ui.state.cache import remembered
from rocviz.ui.state.conditions import PRIOR
from rocviz.ui.state.settings import Setting, one_of
from rocviz.ui.state.source import Source
from rocviz.ui.streamlit_internals import Container
from rocviz.ui.upload.panel import FILE_TYPES
from rocviz.ui.widgets.boxes import number_box
from rocviz.ui.widgets.files import KeptFile, kept_file_input
from rocviz.ui.widgets.text import literal

RECORD, NEW_ROWS = "decision record", "new rows"
"""The slots of the two files."""
_EXAMPLES = {"test": "Test rows", "drift": "A year of drift"}


def _tolerance(text: str) -> float:
    if not 0 <= (share := parse_share(text)) <= 100:
        raise ValueError(text)
    return share


TOLERANCE = Setting("tolerance", DEFAULT_TOLERANCE, _tolerance)
PRIOR_IN_USE = replace(PRIOR, name="prior-in-use")


def own_source() -> Source | None:
    """The sidebar's data. A saved record needs none, so no model is trained for it."""
    return None if tab.kept(RECORD) else source_panel()


def case_input(
    source: Source | None, top: Container, folds: Container, below: Container
) -> Case | None:
    """Asks for new rows at the `top`, a record in `folds`, and conditions `below`."""
    with top:
        tip = "The scores that the rule reads, under the same names, and labels if you have them."
        file = kept_file_input("New rows, with or without labels", NEW_ROWS, FILE_TYPES, help=tip)
    in_use = bool(tab.kept(RECORD) or tab.lost(RECORD))
    with folds.expander("Check a saved decision", expanded=in_use):
        record = kept_file_input("Its record, in place of the decision on Decide", RECORD, ["json"])
    if source:
        with below.expander("The decision's conditions, as on Decide"):
            options = _stated_options(source)

    if record:
        saved = remembered(record, "decision", lambda: decision_from_json(record.content))
        return Case(saved, _table(file), f"{file.name}, against {record.name}") if file else None
    if source is None:
        return None
    if file:
        caption = f"{file.name}, against the decision on {source.title}"
        case = Case(decision_on(source, options), _table(file), caption)
        if source.fits:
            _require_scores(case)
        return case
    if source.test is None:
        return None
    with top:
        example = one_of("rows", _EXAMPLES, "test").widget(
            st.segmented_control,
            "Or see an example",
            list(_EXAMPLES),
            format_func=_EXAMPLES.__getitem__,
            required=True,
        )
    return (
        drift_case() if example == "drift" else held_out_case(decision_on(source, options), source)
    )


def _require_scores(case: Case) -> None:
    """Whoever uploaded features is likely to bring features here too."""
    missing = [name for name in case.decision.pick.rule.models if not case.table.find(name)]
    if missing and not named_model_column(case.table.columns):
        raise InputError(
            f"Check reads scores, not features, and {quoted(case.table.name)} has no column "
            f"{quoted(missing[0])}. Score these rows first: Decide has the fitted model and the "
            "code for that, under “Take it away”."
        )


def _stated_options(source: Source) -> dict[str, Any]:
    stated = conditions_input(source)
    return stated | folded_input(source, stated)[0]


def _table(file: KeptFile) -> Table:
    if (decimal := _answers().get("decimal")) is None:
        return file.table
    return remembered(file, decimal, lambda: read_table(file.content, file.name, decimal=decimal))


def names_input(case: Case, top: Container, folds: Container) -> Names:
    """These hold an upload's column names, so they stay out of the address."""
    columns, own = case.table.names, roles_in(case.decision, case.table, Names())
    options = ["", *columns]

    def choose(place: Container, label: str, first: str | None, tip: str | None = None) -> str:
        return place.selectbox(
            label,
            options,
            index=options.index(first or ""),
            format_func=lambda name: name or "nothing",
            help=tip,
            key=f"check:{label}:{first}:{hash(columns)}",
            persist_state="session",
        )

    tip = "Dates make periods, which can fail the check. Other groups are only reported."
    dated = (column.name for column in case.table.columns if is_date(column))
    by = choose(top, "Split by", case.by or next(dated, None), tip)
    label, weights, cluster = (
        choose(folds, title, column.name if column else None)
        for title, column in (
            ("Labels", own.label),
            ("Weights", own.weights),
            ("Clusters", own.cluster),
        )
    )
    answers = _answers()
    return Names(label, answers.get("positive"), weights, cluster, by, answers.get("dates"))


def judging_input() -> dict[str, Any]:
    left, right = st.columns(2, wrap=False, vertical_alignment="bottom")
    with left:
        tip = "A figure fails only if it is off by more than this share of its forecast."
        tolerance = number_box(TOLERANCE, "Tolerance (%)", "a percentage of 0 or more", help=tip)
    with right:
        prior = number_box(
            PRIOR_IN_USE,
            "Prior in use (%)",
            "a percentage above 0 and below 100",
            placeholder="the rows' own",
            help="Give it if the new rows were sampled by class.",
        )
    return {"tolerance": tolerance, "prior": prior}


def ask(question: Question) -> None:
    st.warning(literal(str(question)), icon=":material/help:")
    with st.container(horizontal=True):
        for option in question.options[:20]:
            st.button(literal(option), on_click=_answers().update, args=({question.field: option},))


def _answers() -> dict[str, str]:
    """To the questions about the present file."""
    file = tab.kept(NEW_ROWS)
    return remembered(file, "answers", dict) if file else {}
