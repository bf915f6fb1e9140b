"""Decide's section on luck. Nothing here is worked out unasked."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from weakref import ref

import streamlit as st

from rocviz.core.errors import InputError
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.core.stats.reliability import reliability
from rocviz.decision.decision import Decision
from rocviz.decision.error_bars import bootstrap_selection, compare_models
from rocviz.figures.error_bars import costs_figure, reliability_figure
from rocviz.figures.style import space_colours
from rocviz.record.request import Request
from rocviz.record.statistics import BootstrapReport, ModelComparison
from rocviz.report.layout import Table
from rocviz.report.luck.bootstrap import bootstrap_blocks
from rocviz.report.luck.comparison import comparison_blocks
from rocviz.ui.state.cache import remembered
from rocviz.ui.state.source import Source
from rocviz.ui.widgets import charts
from rocviz.ui.widgets.text import literal, show_error

_KEPT = "bootstrap"
_REPLICATES = (200, 1000)
_DIAGRAMS_AT_ONCE = 3

ShowTable = Callable[[Table], None]


def kept_bootstrap(decision: Decision, source: Source) -> BootstrapReport | None:
    """It is kept while the data and all that chooses the rule stay put."""
    report: BootstrapReport | None
    made_for, asked, report = st.session_state.get(_KEPT, (lambda: None, None, None))
    return report if made_for() is source and asked == _choosing(decision) else None


def _choosing(decision: Decision) -> Request:
    return replace(decision.request, volume=1, current=None)


def comparison_of(source: Source) -> ModelComparison:
    return remembered(source, "comparison", lambda: compare_models(source.validation))


def error_bars_section(decision: Decision, source: Source, show_table: ShowTable) -> None:

    space = source.validation
    if not isinstance(space, ScoreSpace):
        return
    st.header("How much is luck", anchor="luck", divider="gray")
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
    if resampled.open:
        with resampled:
            _bootstrap(decision, source, show_table)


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
            comparison = comparison_of(source)
    except InputError as error:
        show_error(error)
        return
    _show(comparison_blocks(comparison, decision.data), show_table)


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


def _bootstrap(decision: Decision, source: Source, show_table: ShowTable) -> None:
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
        st.session_state[_KEPT] = ref(source), _choosing(decision), report
        st.rerun()  # the downloads are drawn before this section, and must take it in
    _report(kept_bootstrap(decision, source), decision, show_table)


def _run(decision: Decision, replicates: int) -> BootstrapReport:
    bar = st.progress(0.0, "Resampling…")

    def advance(done: int, total: int) -> None:
        if done % max(total // 200, 1) == 0:
            bar.progress(done / total, f"Resample {done:,} of {total:,}")

    report = bootstrap_selection(
        decision.rows_for("The bootstrap"), replicates=replicates, progress=advance, compare=True
    )
    bar.empty()
    return report


def _report(report: BootstrapReport | None, decision: Decision, show_table: ShowTable) -> None:
    if report is None:
        st.caption(
            "The bootstrap draws the validation rows again at random and repeats the whole choice, "
            "model and threshold. It shows how often each model wins, what the rule may really "
            "cost, and which selector does best on your data."
        )
        return
    blocks = bootstrap_blocks(report, decision.pick)
    _show(blocks[:2], show_table)
    st.markdown(f"**{literal(report.verdict)}**")
    if report.lowest_cost:
        charts.show(costs_figure(report), name="selector-costs")
    _show(blocks[3:], show_table)
