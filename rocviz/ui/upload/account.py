"""What was understood of an upload, what is still to ask, and a control for each guess."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import streamlit as st

from rocviz.core.errors import InputError
from rocviz.inputs.labels import MAX_CLASSES, classes_of
from rocviz.inputs.questions import Question
from rocviz.inputs.reading import Column, Table
from rocviz.inputs.roles.roles import Roles
from rocviz.paths import ASSETS
from rocviz.ui.state.source import Source
from rocviz.ui.upload.feature_controls import category_control
from rocviz.ui.upload.state import Upload, choose
from rocviz.ui.widgets.text import literal, show_error

T = TypeVar("T")

_OPEN = "upload-account"
_CLUSTERS = "Clusters, such as patients"
_MOST_BUTTONS = 8
_PREVIEW_ROWS, _PREVIEW_COLUMNS, _PREVIEW_LETTERS = 5, 20, 40
_CODES = {"missing_labels": "Codes for no label", "missing_scores": "Codes for no score"}
_WORDING = {
    "kind": {
        "scores": "Scores to compare",
        "features": "Features to train on",
        "classifiers": "Classifiers",
    },
    "decimal": {".": "Point, as in 0.5", ",": "Comma, as in 0,5"},
}


def show_interpretation(upload: Upload) -> None:
    found = upload.interpretation
    account, problem = found.account, found.problem
    with st.container(key="upload-outcome", gap="xsmall"):
        # The slots keep their places, so that the controls stay put while a choice is changed.
        above, panel, below = st.empty(), st.empty(), st.empty()
    if isinstance(problem, Question) and found.roles:
        with above.container(border=True, key="upload-question"):
            _ask(problem)
            if problem.field == "positive":
                _other_label(found.roles)
            _preview(found.roles.table)
    elif problem:
        with above.container():
            show_error(problem)
    if found.roles is None:
        return

    _open_for_errors(upload)
    title = (
        f"{literal(account.summary)} · **Check or change**" if account else "How the file is read"
    )
    details = panel.expander(
        title, key=_OPEN, on_change="rerun", icon=":material/table_view:", type="compact"
    )
    if details.open:
        with details, st.container(border=True):
            if account:
                st.markdown("\n".join(f"- {literal(note)}" for note in account.notes))
            _controls(upload, found.roles)
    if account and account.hints:
        with below.container(key="upload-hints"):
            st.html(ASSETS / "upload.css")
            st.warning("  \n".join(map(literal, account.hints)), icon=":material/warning:")


def _open_for_errors(upload: Upload) -> None:
    """An error may need another choice. A new file that reads well needs none."""
    problem = upload.interpretation.problem
    error = str(problem) if problem and not isinstance(problem, Question) else None
    name_before, error_before = st.session_state.get("upload shown", (None, None))
    st.session_state["upload shown"] = (upload.file.name, error)
    fresh = upload.file.name != name_before or error not in (None, error_before)
    # Set on each run, since a new title would otherwise fold the expander.
    st.session_state[_OPEN] = error is not None if fresh else st.session_state.get(_OPEN, False)


def _ask(question: Question) -> None:
    def answer(option: str) -> None:
        choose(question.field, question.answers.get(option, option))

    st.markdown(literal(str(question)))
    wording = _WORDING.get(question.field, {})
    if "" in question.options:
        wording = {question.options[0]: "Yes", "": "No"}
    if len(question.options) > _MOST_BUTTONS:
        key = f"answer-{question.field}"
        st.session_state[key] = None
        st.selectbox(
            "Answer",
            question.options,
            key=key,
            on_change=lambda: answer(st.session_state[key]),
            label_visibility="collapsed",
            width=360,
        )
        return
    with st.container(horizontal=True):
        for position, option in enumerate(question.options):
            label = wording.get(option) or literal(option)
            st.button(label, key=f"answer-{position}", on_click=answer, args=(option,))


def _other_label(roles: Roles) -> None:
    """If none of the classes on offer is right, the label column was guessed wrongly."""
    key = "answer-label"
    st.session_state[key] = roles.label.name
    st.selectbox(
        "Or is the label another column?",
        roles.table.names,
        key=key,
        on_change=lambda: choose("label", st.session_state[key]),
        width=280,
    )


def _preview(table: Table) -> None:
    """A question is easier to answer with the file in sight."""
    rows = range(min(len(table), _PREVIEW_ROWS))
    st.caption(f"The first {len(rows)} of {len(table):,} rows")
    cells = {
        literal(column.name): [literal(column.written(row)[:_PREVIEW_LETTERS]) for row in rows]
        for column in table.columns[:_PREVIEW_COLUMNS]
    }
    st.table(cells, border="horizontal", width="content")


def _controls(upload: Upload, roles: Roles) -> None:
    table, kind = roles.table, _settled(lambda: roles.kind)
    with st.container(horizontal=True):
        if len(table.sheets) > 1:
            _select("Sheet", "sheet", table.sheets, table.sheet)
        _select("The file holds", "kind", list(_WORDING["kind"]), kind)
        if upload.file.decimal:
            _select("Decimal mark", "decimal", list(_WORDING["decimal"]), upload.file.decimal)
        label = _settled(lambda: roles.label) if kind != "classifiers" else None
        if kind != "classifiers":
            _select("Label", "label", table.names, label.name if label else None)
        if label and label.distinct <= MAX_CLASSES:
            positive = _settled(lambda: roles.labels.positive)
            _select("Positive class", "positive", classes_of(label.levels), positive)
    others = [name for name in table.names if label and name != label.name]
    if label and kind == "features":
        features = _settled(lambda: [column.name for column in roles.features[0]])
        _select_several("Features", "features", others, features or ())
        category_control([table[name] for name in features or ()], upload.choices)
        account = upload.interpretation.account
        cluster = (account.cluster if account else upload.choices.cluster) or ""
        _select(_CLUSTERS, "cluster", ["", *others], cluster)
    elif label and kind == "scores":
        _score_controls(upload, roles, others)


def _score_controls(upload: Upload, roles: Roles, others: list[str]) -> None:
    account, source = upload.interpretation.account, upload.interpretation.data
    guessed = _settled(lambda: [column.name for column in roles.scores[0]])
    scores = account.used if account else guessed or upload.choices.scores or ()
    optional = {
        "weights": ("Row weights", _name(lambda: roles.weights)),
        "cluster": (_CLUSTERS, _name(lambda: roles.cluster)),
        "split_column": ("Validation or test", _name(lambda: roles.split_column)),
        "model_column": ("Model names (long table)", _name(lambda: roles.model_column)),
    }
    if optional["model_column"][1]:
        optional["id_column"] = ("Case ids", _name(lambda: roles.id_column))
    taken = {name for _, name in optional.values()}
    lower = upload.choices.lower_is_positive
    models = source.validation.models if isinstance(source, Source) else scores
    left, right = st.columns([3, 2])
    with left:
        _select_several("Scores", "scores", [name for name in others if name not in taken], scores)
    with right:
        options = list(dict.fromkeys([*models, *lower]))
        _select_several("Lower means positive", "lower_is_positive", options, lower)
    with st.container(horizontal=True):
        for field, (title, name) in optional.items():
            _select(title, field, ["", *others], name)
    for field, title in _CODES.items():
        if (codes := getattr(upload.choices, field)) is not None:
            st.multiselect(
                title,
                codes,
                accept_new_options=True,
                placeholder="(none)",
                width=220,
                **_bound(field, list(codes)),
            )


def _settled(role: Callable[[], T]) -> T | None:
    """A role, unless it is the subject of a question or an error."""
    try:
        return role()
    except InputError:
        return None


def _name(role: Callable[[], Column | None]) -> str | None:
    return _settled(lambda: column.name if (column := role()) else "")


def _select(title: str, field: str, options: Sequence[str], value: str | None) -> None:
    wording = {"": "(none)"} | _WORDING.get(field, {})
    st.selectbox(
        title,
        options,
        index=None if value is None else 0,
        format_func=lambda option: wording.get(option, option),
        width=220,
        **_bound(field, value if value in options else None),
    )


def _select_several(title: str, field: str, options: Sequence[str], values: Sequence[str]) -> None:
    chosen = [value for value in values if value in options]
    st.multiselect(title, options, placeholder="(none)", **_bound(field, chosen))


def _bound(field: str, value: object) -> dict[str, Any]:
    """A widget's arguments, so that it shows what is in force and reports a change."""
    key = f"choice-{field}"
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: choose(field, st.session_state[key])}
