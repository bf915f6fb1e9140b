"""Decide's section on luck. Only the counts are worked out unasked."""

from collections.abc import Callable, Sequence
from functools import partial
from weakref import ref

import streamlit as st

from rocviz.core.errors import InputError
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.core.stats.reliability import reliability
from rocviz.decision.decision import Decision
from rocviz.decision.error_bars import BootstrapReport, bootstrap_selection, compare_models
from rocviz.figures.error_bars import costs_figure, reliability_figure
from rocviz.figures.style import space_colours
from rocviz.report.tables import Table
from rocviz.ui.state.cache import remembered
from rocviz.ui.state.source import Source
from rocviz.ui.widgets import charts
from rocviz.ui.widgets.text import literal, show_error

_KEPT = "bootstrap report"
_REPLICATES = (200, 1000)
_DIAGRAMS_AT_ONCE = 3

ShowTable = Callable[[Table], None]


def error_bars_section(decision: Decision, source: Source, show_table: ShowTable) -> None:
    """Draw the section, and attach what the visitor asked for to `decision`, for its downloads."""
    st.header("How much is luck", anchor="luck", divider="gray")
    if decision.statistics.evidence is None:
        st.markdown("Rates alone carry no error bars. List each classifier's tp, fp, fn and tn.")
        return
    _show(decision.statistics.evidence.blocks(), show_table)
    space = decision.validation
    if not isinstance(space, ScoreSpace):
        return
    with st.container(gap="xsmall"):
        resampled, compared, calibrated = (
            st.expander(title, key=f"luck-{key}", on_change="rerun")
            for key, title in (
                ("bootstrap", "Would other rows have picked the same rule?"),
                ("auc", "Do the models' AUCs really differ?"),
                ("reliability", "Can the scores be read as probabilities?"),
            )
        )
    if compared.open:
        with compared:
            _comparison(decision, source, show_table)
    if calibrated.open:
        with calibrated:
            _diagrams(source, space, decision.pick.rule.models)
    # Last, since it can take long.
    with resampled:
        _bootstrap(decision, source, show_table, is_open=bool(resampled.open))


def _show(blocks: list[str | Table], show_table: ShowTable) -> None:
    """Text after the last table is a footnote."""
    for place, block in enumerate(blocks):
        if isinstance(block, Table):
            show_table(block)
        else:
            (st.caption if 0 < place == len(blocks) - 1 else st.markdown)(literal(block))


def _comparison(decision: Decision, source: Source, show_table: ShowTable) -> None:
    try:
        with st.spinner("Comparing the models…"):
            comparison = remembered(source, "comparison", lambda: compare_models(source.validation))
    except InputError as error:
        show_error(error)
        return
    decision.attach(comparison=comparison)
    _show(comparison.blocks(), show_table)


def _diagrams(source: Source, space: ScoreSpace, picked: Sequence[str]) -> None:
    models = sorted(space.models, key=lambda model: model not in picked)
    if len(models) > _DIAGRAMS_AT_ONCE:
        models = st.multiselect(
            "Models", models, models[:_DIAGRAMS_AT_ONCE], max_selections=_DIAGRAMS_AT_ONCE
        )
    colours = space_colours(space)
    for model, column in zip(models, st.columns(_DIAGRAMS_AT_ONCE), strict=False):
        with column, st.spinner("Calibrating…"):
            bands = remembered(source, ("reliability", model), partial(reliability, space, model))
            st.markdown(f"**{literal(model)}**")
            name = f"reliability-{space.models.index(model) + 1}"
            charts.show(reliability_figure(bands, colours[model]), name=name)
            if bands.before is None:
                st.caption("These scores are not probabilities, so there is no “before”.")
    st.caption(
        "Reliability diagrams: honest probabilities lie on the diagonal, within the 95% bars. "
        "They are at the validation data's own prior, and on the rows that the calibration was "
        "fitted to, which flatters it a little."
    )


def _bootstrap(decision: Decision, source: Source, show_table: ShowTable, is_open: bool) -> None:
    """The report is kept in the session while the data and all that chooses the rule stay put."""
    request = decision.request
    question = request.conditions, request.metric, request.method, request.limits, request.ranges
    report: BootstrapReport | None
    asked, made_for, report = st.session_state.get(_KEPT, (None, None, None))
    if asked != question or made_for() is not source:
        report = None
    if is_open:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            replicates = st.segmented_control(
                "Resamples",
                _REPLICATES,
                default=_REPLICATES[0],
                required=True,
                format_func="{:,}".format,
            )
            pressed = st.button("Run the bootstrap", icon=":material/shuffle:")
        if pressed:
            report = _run(decision, replicates)
            st.session_state[_KEPT] = (question, ref(source), report)
        _report(report, show_table)
    decision.attach(bootstrap=report)


def _run(decision: Decision, replicates: int) -> BootstrapReport:
    bar = st.progress(0.0, "Resampling…")

    def advance(done: int, total: int) -> None:
        if done % max(total // 200, 1) == 0:
            bar.progress(done / total, f"Resample {done:,} of {total:,}")

    report = bootstrap_selection(
        decision.validation, decision.request, replicates=replicates, progress=advance, compare=True
    )
    bar.empty()
    return report


def _report(report: BootstrapReport | None, show_table: ShowTable) -> None:
    if report is None:
        st.caption(
            "The bootstrap draws the validation rows again at random and repeats the whole choice, "
            "model and threshold. It shows how often each model wins, what the rule may really "
            "cost, and which selector does best on your data."
        )
        return
    st.markdown(literal(report.sentence))
    show_table(report.winners_table())
    st.markdown(f"**{literal(report.verdict)}**")
    if report.leader:
        charts.show(costs_figure(report.replays, report.metric), name="selector-costs")
    _show([report.costs_table(), report.note], show_table)
