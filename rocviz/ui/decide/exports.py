"""Decide's downloads. Each is made only when its button is pressed."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import streamlit as st

from rocviz.core.errors import InputError
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.decision.decision import Decision
from rocviz.decision.exports import EXPORTS
from rocviz.learning.training import Fit
from rocviz.report import methods as paragraph
from rocviz.report.code.dialects import DIALECTS
from rocviz.report.manager import ReportOptions
from rocviz.report.pipelines import pipeline_bytes, scoring_code
from rocviz.ui.decide.error_bars import comparison_of
from rocviz.ui.state.settings import Setting, one_of
from rocviz.ui.state.source import Source
from rocviz.ui.widgets.text import literal

MOST_SCORES = 3_000_000
"""A download is held in memory, and the table of thresholds takes about 150 bytes a score."""
_LONG_CODE = 20
_RECORDS = (
    (".html", "Report (HTML)", "One file: a page for a manager, live sliders, and the statistics."),
    (".json", "Decision record (JSON)", "`rocviz apply` replays it on a file."),
)


def exports_section(decision: Decision, source: Source) -> None:
    space = source.validation
    too_many = isinstance(space, ScoreSpace) and len(space.sample) * len(space.models) > MOST_SCORES
    fits = [fit for fit in source.fits if fit.model.title in decision.pick.rule.models]
    buttons = st.container(horizontal=True)
    report = _report_input(costed=decision.request.aim == "cost")
    with buttons:
        for suffix, label, tip in _RECORDS:
            _button(partial(_with_comparison, decision, source, suffix, report), suffix, label, tip)
        table = partial(decision.to_bytes, ".csv")
        _button(table, ".csv", "Every threshold (CSV)", "Rates and cost of each.", too_many)
        for fit in fits:
            st.download_button(
                f"Fitted {fit.model.title} (skops)",
                partial(_pipeline, fit),
                _pipeline_name(fit),
                "application/zip",
                on_click="ignore",
                icon=":material/download:",
                help="The threshold holds for this fitted pipeline only.",
            )
    if too_many:
        st.caption(
            f"With over {MOST_SCORES:,} scores, the table of thresholds is too large to download "
            "here. `rocviz select FILE --export thresholds.csv` writes it at any size."
        )

    python, sql, methods = st.tabs(["Python", "SQL", "Methods paragraph"])
    methods.code(paragraph.methods(decision), language=None, wrap_lines=True)
    for tab, suffix, language in ((python, ".py", "python"), (sql, ".sql", "sql")):
        with tab:
            dialect = _dialect_input() if tab is sql else None
            try:
                code = decision.to_bytes(suffix, dialect=dialect).decode()
            except InputError as obstacle:
                st.info(literal(str(obstacle)))
                continue
            st.code(code, language, height=320 if code.count("\n") > _LONG_CODE else "content")
            _button(code.encode, suffix, EXPORTS[suffix].file_name)
    if fits:
        title = "Score new cases with the fitted pipeline"
        scoring = python.expander(title, key="decide-scoring", on_change="rerun")
        if scoring.open:  # listing the pipelines' types may take fitting them
            files = {fit.model.title: _pipeline_name(fit) for fit in fits}
            rule = decision.pick.rule
            costs = [name for name in rule.columns if name not in rule.models]
            scoring.code(scoring_code(files, (fit.pipeline for fit in fits), costs), "python")


def _report_input(*, costed: bool) -> ReportOptions:
    def box(name: str, label: str, example: str, disabled: bool = False) -> str:
        options = {"placeholder": example, "max_chars": 120, "disabled": disabled}
        return Setting(name, "", str).widget(st.text_input, label, **options)

    with st.expander("Word the report for its readers"), st.container(horizontal=True):
        return ReportOptions(
            title=box("title", "Title", "Card fraud: the new rule"),
            currency=box("currency", "Currency", "$ or EUR", disabled=not costed),
            positive_name=box("positive-name", "Word for a positive", "fraud"),
        )


def _dialect_input() -> str:
    return one_of("dialect", DIALECTS, "standard").widget(
        st.segmented_control,
        "Database",
        list(DIALECTS),
        format_func=lambda name: DIALECTS[name].title,
        required=True,
        help="The first choice is right in each of these, or stops there with an error.",
    )


def _with_comparison(
    decision: Decision, source: Source, suffix: str, report: ReportOptions
) -> bytes:
    """A file holds the same whichever folds are open."""
    with suppress(InputError):  # classifiers, or too few rows, have no AUCs to compare
        decision = decision.with_statistics(comparison=comparison_of(source))
    return decision.to_bytes(suffix, **report)


def _button(
    make: Callable[[], bytes],
    suffix: str,
    label: str,
    tip: str | None = None,
    disabled: bool = False,
) -> None:
    export = EXPORTS[suffix]
    st.download_button(
        label,
        make,
        export.file_name,
        export.mime,
        help=tip,
        on_click="ignore",
        type="primary" if suffix == ".html" else "secondary",
        icon=":material/download:",
        disabled=disabled,
    )


def _pipeline(fit: Fit) -> bytes:
    return pipeline_bytes(fit.pipeline)


def _pipeline_name(fit: Fit) -> str:
    return f"{fit.model.name}.skops"
