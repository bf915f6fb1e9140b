"""The Check page, top to bottom."""

import streamlit as st

from rocviz.core.errors import InputError
from rocviz.decision.checking import Check, run_check
from rocviz.decision.new_rows import rows_in
from rocviz.inputs.questions import Question
from rocviz.paths import ASSETS
from rocviz.report.check import sections, wording
from rocviz.ui.check.inputs import ask, case_input, judging_input, names_input
from rocviz.ui.state.source import Source
from rocviz.ui.widgets import charts
from rocviz.ui.widgets.tables import show_table
from rocviz.ui.widgets.text import literal, show_error


def check_view(source: Source | None) -> None:
    st.html(ASSETS / "decide.css")
    with st.container(key="decide"):
        _page(source)


def _page(source: Source | None) -> None:
    answer, inputs = st.columns([3, 2], gap="medium")
    top, folds = inputs.container(), inputs.container(key="decide-folds")
    results, below = st.container(), st.container()
    try:
        if (case := case_input(source, top, folds, below)) is None:
            answer.subheader("Does the rule still work?", anchor=False)
            answer.markdown(
                "Upload rows that have come in since the rule was chosen. You will see whether it "
                "does what was forecast, for whom, and what has moved."
            )
            return
        answer.caption(f":material/database: {literal(case.caption)}")
        with folds.expander("Labels, tolerance and prior"):
            names, options = names_input(case, top, st.container()), judging_input()
        new, notes = rows_in(case.decision, case.table, names)
        check = run_check(case.decision, new, source=case.table.name, notes=notes, **options)
    except InputError as error:
        with answer:
            if isinstance(error, Question):
                ask(error)
            else:
                show_error(error)
        return
    with answer:
        _verdict(check)
    with results:
        _details(check)


def _verdict(check: Check) -> None:
    with st.container(border=True, key="decide-answer"):
        if check.passed:
            st.badge("Passed", icon=":material/check:", color="green")
        else:
            st.badge("Failed", icon=":material/close:", color="red")
        st.subheader(literal(check.sentence), anchor=False)
        st.markdown(literal(" ".join(check.reasons)))
        st.caption(literal(sections.account(check)))
    for caution in wording.cautions(check):
        st.warning(literal(caution), icon=":material/warning:")


def _details(check: Check) -> None:
    if check.groups:
        st.header(literal(sections.split_title(check)), anchor="groups", divider="gray")
        st.markdown(literal(" ".join(wording.group_sentences(check))))
        charts.show(check.figure(), name="check")
        with st.expander("As a table"):
            show_table(sections.groups_table(check))
    st.header(sections.AGAINST, anchor="observed", divider="gray")
    show_table(sections.comparison_table(check))
    if check.limits:
        show_table(sections.limits_table(check))
    st.caption(literal(sections.explanation(check)))
    with st.container(horizontal=True):
        downloads = (
            ("Report (HTML)", check.to_html, "check.html", "text/html"),
            ("Figures (JSON)", check.to_json, "check.json", "application/json"),
        )
        for download in downloads:
            st.download_button(*download, on_click="ignore", icon=":material/download:")
