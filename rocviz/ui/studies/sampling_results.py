"""A sampling run's results: what to use, the curves, the sampling levels and the paper's claims."""

import pandas as pd
import streamlit as st

from rocviz.core.errors import InputError
from rocviz.core.numbers import parse_share
from rocviz.data.catalog import CATALOG
from rocviz.figures.sampling import levels_figure, path_figure, prior_figure
from rocviz.learning.losses import MEASURES
from rocviz.study.jobs.store import Run
from rocviz.study.sampling.advice import Advice, advise
from rocviz.study.sampling.claims import judge
from rocviz.study.sampling.design import DELETION, LEAVES, REWEIGHTING, Line
from rocviz.study.sampling.study import DEFAULT_DATASETS, SamplingStudy
from rocviz.study.sampling.summary import (
    FOLD,
    LINE,
    chosen_levels,
    crossover,
    mean_curves,
    natural_prior,
)
from rocviz.ui.state.settings import Setting
from rocviz.ui.studies.run_figures import csv_button, derived, run_table, show_with_data
from rocviz.ui.widgets import charts
from rocviz.ui.widgets.text import literal, show_error

MEASURE_HELP = (
    "NCE (negative cross entropy) is the mean of −ln of the probability given to the true class. "
    "The Brier score is the mean squared error of the probability. Both are better when lower. "
    "AUROC judges only the ranking, and is better when higher."
)
DATASET = Setting("sampling-data", DEFAULT_DATASETS[0], str)
PRIOR = Setting("sampling-prior", "50%", str)
MEASURE = Setting("sampling-measure", "nce", lambda text: text if text in MEASURES else "nce")
EVALUATIONS = {DELETION: "Deleting rows", REWEIGHTING: "Reweighting"}
EVALUATION_NOTES = {
    DELETION: "As in the paper, test rows of one class are deleted at random to reach each prior.",
    REWEIGHTING: "Every test row stays, weighted to each prior. A fixed tree's loss is then a "
    "straight line and its AUROC is flat, so any wobble under deletion is sampling noise.",
}


def results_view(run: Run[SamplingStudy]) -> None:
    results = run_table(run, "results")
    if results.empty:
        return
    first, second, third = st.columns([3, 3, 4])
    done = set(results["dataset"].unique())
    names = [name for name in run.study.datasets if name in done]
    if DATASET.get() not in names:
        DATASET.set(names[0])
    name = DATASET.widget(first.selectbox, "Data set", names, format_func=lambda n: _title(run, n))
    typed = PRIOR.widget(
        second.text_input,
        "Share of positives that you expect",
        help="The prior where the model will run, such as 2% or 0.02. Empty means the data's own.",
    )
    measure = MEASURE.widget(
        third.segmented_control,
        "Judge by",
        list(MEASURES),
        required=True,
        format_func=MEASURES.__getitem__,
        help=MEASURE_HELP,
    )
    results, paths = (run_table(run, table, dataset=name) for table in ("results", "paths"))
    natural = natural_prior(results)
    advice = None
    try:
        prior = parse_share(typed) if typed.strip() else natural
        advice = derived(
            run,
            ("advice", name, prior, measure),
            lambda: advise(run_table(run, "tallies", dataset=name), paths, prior, measure),
        )
        with st.container(border=True, key="sampling-advice", gap="xsmall"):
            st.markdown(f"**{advice.headline()}**")
            st.markdown(advice.evidence())
    except InputError as error:
        show_error(error)

    curves, ranking, levels, claims = st.tabs(
        ["Across priors", "Ranking", "Sampling levels", "The paper's claims"],
        key="sampling-view",
        on_change="rerun",
    )
    if curves.open:
        with curves:
            _curves(results, measure, natural, advice.prior if advice and typed.strip() else None)
    if ranking.open and advice:
        with ranking:
            _ranking(advice)
    if levels.open:
        with levels:
            _levels(paths)
    if claims.open:
        with claims:
            _claims(run)
    if entry := CATALOG.get(name):
        st.caption(
            literal(
                f"{entry.title}: {entry.description} Positive: {entry.positive}. "
                f"Data: {entry.credit}; licence {entry.licence}."
            )
        )


def _title(run: Run[SamplingStudy], name: str) -> str:
    return CATALOG[name].title if name in CATALOG else run.title_of(name)


def _curves(results: pd.DataFrame, measure: str, natural: float, named: float | None) -> None:
    figure_place, options = st.columns([4, 1])
    leaves = options.radio(
        "Leaves",
        ["both", *LEAVES],
        format_func=str.capitalize,
        key="sampling-leaves",
        persist_state="session",
        help="A frequency leaf gives positives / rows. A Laplace leaf gives (positives + 1) / "
        "(rows + 2), so it is never certain.",
    )
    evaluation = options.radio(
        "Set the prior by",
        list(EVALUATIONS),
        format_func=EVALUATIONS.__getitem__,
        key="sampling-evaluation",
        persist_state="session",
    )
    options.caption(EVALUATION_NOTES[evaluation])
    curves = mean_curves(results, measure, evaluation)
    if leaves != "both":
        curves = curves[curves["leaves"] == leaves]
    crossing = None if measure == "auroc" else crossover(curves)
    with figure_place:
        figure = prior_figure(curves, measure, natural=natural, crossover=crossing, named=named)
        show_with_data(figure, curves, name=f"{measure}-by-prior")
    if measure == "auroc":
        note = (
            "Correcting the prior keeps the ranking, so that line lies on the plain Laplace tree's."
        )
    elif crossing is None:
        note = (
            "There is no cross-over here: no AUROC wrapper takes the lead as positives grow common."
        )
    else:
        note = "Past the cross-over, an AUROC wrapper has the lowest loss of the paper's lines."
    st.caption(
        f"Means over the folds. {note} The prior-corrected tree is not in the paper, and has to be "
        f"told the prior."
    )


def _ranking(advice: Advice) -> None:
    ranking, number = advice.ranking(), st.column_config.NumberColumn
    titles = [Line(*line).title for line in ranking[LINE].to_numpy()]
    st.dataframe(
        ranking.drop(columns=LINE).set_axis(pd.Index(titles, name="Method and leaves")),
        column_config={
            "mean": number(f"Mean {MEASURES[advice.measure]}", format="%.4f"),
            "sd": number("SD over folds", format="%.4f"),
            "beaten_in": number(f"Folds lost to the advice, of {advice.folds}"),
            "negatives": number("Negatives kept (median)", format="%d%%"),
            "smote": number("SMOTE (median)", format="%d%%"),
        },
    )
    st.caption(
        "At your prior exactly, by reweighting the test rows. A wrapper is advised only if it also "
        "wins most folds."
    )
    csv_button(ranking, name="ranking")


def _levels(paths: pd.DataFrame) -> None:
    levels = chosen_levels(paths)
    st.markdown(
        "**What each wrapper chose.** Each point is a fold; further right is more sampling."
    )
    for column, level in zip(st.columns(2), ("negatives", "smote"), strict=True):
        with column:
            charts.show(levels_figure(levels, level), name=f"chosen-{level}")
    csv_button(levels, name="chosen-levels")

    st.markdown(
        "**How it got there.** A wrapper drops negatives step by step, then adds SMOTE positives "
        "to its best level. Each phase ends after three steps with no improvement. The large "
        "marker is its choice. The paths are set a little apart, so that none hides another."
    )
    figure_place, options = st.columns([4, 1])
    folds = list(paths[FOLD].drop_duplicates().itertuples(index=False, name=None))
    repeat, fold = options.selectbox(
        "Fold", folds, format_func=lambda f: f"Repeat {f[0] + 1}, half {f[1] + 1}"
    )
    leaves = options.radio(
        "Leaves", list(LEAVES), format_func=str.capitalize, key="sampling-path-leaves"
    )
    path = paths[
        (paths["repeat"] == repeat) & (paths["fold"] == fold) & (paths["leaves"] == leaves)
    ]
    with figure_place:
        show_with_data(path_figure(path, leaves), path, name="wrapper-path")


def _claims(run: Run[SamplingStudy]) -> None:
    findings = derived(
        run, "claims", lambda: judge(run_table(run, "results"), run_table(run, "paths"))
    )
    main = findings[findings["claim"] == findings["claim"].iloc[0]]
    st.markdown(
        f"The paper's main claim, “{main['claim'].iloc[0]}”, holds on "
        f"**{main['holds'].sum()} of {len(main)}** data sets here."
    )
    verdicts = (
        findings["holds"].map({True: ":green[**✓**] ", False: ":red[**✗**] "})
        + findings["measured"]
    )
    verdicts = verdicts.str.replace(" ", "\N{NO-BREAK SPACE}")  # on a phone, scroll and not wrap
    table = {
        literal(_title(run, str(name))): cells.set_axis(findings["claim"][cells.index])
        for name, cells in verdicts.groupby(findings["dataset"], sort=False)
    }
    st.table(pd.DataFrame(table).rename_axis("Claim"), border="horizontal")
    st.caption(
        "✓ holds, ✗ fails. Judged on means over the folds, with rows deleted as in the paper. "
        "These are not significance tests."
    )
    with st.expander("What the numbers are"):
        tests = findings.drop_duplicates("claim")
        st.markdown("\n".join(f"- **{row.claim}.** {row.test}" for row in tests.itertuples()))
    csv_button(findings, name="claims")
