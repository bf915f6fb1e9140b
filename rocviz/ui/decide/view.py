"""The Decide page, top to bottom."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import streamlit as st

from rocviz.core.errors import InputError
from rocviz.core.methods.conflict import LimitsConflictError
from rocviz.core.rules.saving import SavingRule
from rocviz.decision.decision import Decision
from rocviz.decision.making import decide, file_origin
from rocviz.decision.options import request_from
from rocviz.live.glossary import define
from rocviz.paths import ASSETS
from rocviz.record.record import Origin
from rocviz.report import holding, sections, tables, wording
from rocviz.report.layout import Block, Table
from rocviz.ui.decide.error_bars import error_bars_section, kept_bootstrap
from rocviz.ui.decide.exports import exports_section
from rocviz.ui.decide.inputs import conditions_input, ease, folded_input
from rocviz.ui.decide.prior import prior_estimate_input
from rocviz.ui.state.conditions import own_prior
from rocviz.ui.state.source import Source
from rocviz.ui.upload.state import current_upload
from rocviz.ui.widgets import charts
from rocviz.ui.widgets.tables import show_table
from rocviz.ui.widgets.text import literal, show_error

_HEADLINES = ("Sensitivity", tables.MONEY, "Specificity", "PPV", "NPV")


def decide_view(source: Source) -> None:
    st.html(ASSETS / "decide.css")
    with st.container(key="decide"):
        _page(source)


def _page(source: Source) -> None:
    left, picture = st.columns([4, 3], gap="medium")
    answer = left.container(gap="xsmall")
    with left:
        stated = conditions_input(source)
    with st.container(key="decide-folds"):
        folded, under_ranges = folded_input(source, stated)
    with under_ranges:
        estimate = prior_estimate_input(source)
    with answer:
        st.caption(f":material/database: {literal(source.title)}")
        try:
            decision = decision_on(source, stated | folded)
        except InputError as error:
            _no_rule(error)
            return
        _rule(decision)
    with picture:
        st.caption(
            "Where the rule starts to flag, over some of the validation rows"
            if isinstance(decision.pick.rule, SavingRule)
            else "The rule as measured on the validation rows"
        )
        charts.show(decision.figure().update_layout(height=410), name="rule")

    st.header(sections.EFFECT, anchor="effect", divider="gray")
    _effect(decision)
    st.header(sections.REACH, anchor="reach", divider="gray")
    _reach(decision, source)
    luck = st.container()
    st.header("Take it away", anchor="export", divider="gray")
    bootstrap = kept_bootstrap(decision, source)
    exports_section(decision.with_statistics(prior_estimate=estimate, bootstrap=bootstrap), source)
    with luck:  # last, so that a long bootstrap holds up nothing else
        error_bars_section(decision, source, show_table)


def decision_on(source: Source, options: Mapping[str, Any]) -> Decision:
    request = request_from(options, own_prior(source))
    return decide(source.validation, request, source.test, _origin(source))


def _origin(source: Source) -> Origin:
    if source.fits:
        return Origin(source.title, (source.training,))
    upload = current_upload()
    if upload is None or (account := upload.interpretation.account) is None:
        return Origin(source.title)
    return file_origin(source.title, account)


def _no_rule(error: InputError) -> None:
    show_error(error)
    if isinstance(error, LimitsConflictError):
        for limit in error.nearest:
            st.button(f"Accept {error.phrase(limit)}", on_click=ease, args=(limit, error.volume))


def _rule(decision: Decision) -> None:
    with st.container(border=True, key="decide-answer"):
        st.subheader(literal(decision.sentence), anchor=False)
        st.markdown(literal(" ".join(sections.grounds(decision))))
    # The data's own hints already stand above, beside the file that they concern.
    warnings = [text for text in decision.warnings if text not in decision.origin.hints]
    if warnings:
        st.warning("\n\n".join(map(literal, warnings)), icon=":material/warning:")


def _effect(decision: Decision) -> None:
    values = tables.measures(decision, decision.forecast)
    spans = tables.intervals(decision.forecast)
    with st.container(horizontal=True, key="decide-measures"):
        for name in filter(values.__contains__, _HEADLINES):
            with st.container(border=True, gap=None, height="stretch"):
                st.metric(name, values[name], help=define(name))
                st.caption(
                    tables.MEANINGS[name]
                    + (f"  \n95% interval: {spans[name]}" if name in spans else "")
                )
    left, right = st.columns([2, 3], gap="medium")
    with left:
        show_table(tables.confusion_table(decision))
        st.caption(wording.basis_sentence(decision))
    if savings := tables.savings_table(decision):
        with right:
            show_table(savings)
            st.caption("Youden's cut-off weighs sensitivity and specificity equally.")
    with st.expander("Measured counts, flag rate and likelihood ratios"):
        show_table(tables.measures_table(decision))
        st.caption(
            "A flag (+), or the lack of one (−), multiplies a case's odds of being positive by "
            "its likelihood ratio."
        )


def _reach(decision: Decision, source: Source) -> None:
    costed = decision.request.aim == "cost"
    # With one winner the map would be all one colour.
    mapped = (
        costed
        and not decision.conditions.per_case
        and len(decision.rows_for("The map").hull.models) > 1
    )
    words = st.container()
    if mapped:
        words, picture = st.columns(2, gap="medium")
        with picture:
            limited = ", among the rules that meet your limits" if decision.request.limits else ""
            st.caption(f"Which model wins at each prior and cost ratio{limited}")
            charts.show(decision.map_figure().update_layout(height=420), name="winners")
    words.markdown("\n".join(f"- {literal(each)}" for each in holding.holding_sentences(decision)))
    with words.container(gap="xsmall"):
        if source.validation.models[1:]:
            _folded(sections.MODELS, "models", lambda: sections.models_blocks(decision))
        if hybrid := holding.hybrid_sentence(decision):
            st.expander("Would a random mix of two rules do better?").markdown(literal(hybrid))
    if costed:
        _folded(sections.SELECTORS, "selectors", lambda: sections.selector_blocks(decision))


def _folded(title: str, key: str, blocks: Callable[[], Iterable[Block]]) -> None:
    """Worked out only once it is opened."""
    fold = st.expander(title, key=f"decide-{key}", on_change="rerun")
    if fold.open:
        with fold:
            _blocks(blocks())


def _blocks(blocks: Iterable[str | Table]) -> None:
    for block in blocks:
        if isinstance(block, Table):
            show_table(block)
        else:
            st.caption(literal(block))
