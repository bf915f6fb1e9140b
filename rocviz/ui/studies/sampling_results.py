"""A sampling run's results: what to use, the curves, the sampling levels and the paper's claims."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from rocviz.core.errors import InputError
from rocviz.core.numbers import parse_share, percent
from rocviz.data.catalog import CATALOG
from rocviz.figures.sampling import levels_figure, path_figure, prior_figure
from rocviz.learning.losses import MEASURES
from rocviz.study.jobs.store import Run
from rocviz.study.plan import UPLOAD
from rocviz.study.sampling.advice import Advice, advise
from rocviz.study.sampling.claims import judge
from rocviz.study.sampling.design import DELETION, LEAVES, OUTER_FOLDS, REWEIGHTING, Line
from rocviz.study.sampling.study import SamplingStudy
from rocviz.study.sampling.summary import (
    FOLD,
    LINE,
    chosen_levels,
    crossover,
    mean_curves,
    natural_prior,
)
from rocviz.ui.state.settings import Setting, one_of
from rocviz.ui.streamlit_internals import Container
from rocviz.ui.studies.downloads import Extract, csv_button, show_with_data
from rocviz.ui.studies.filters import choice
from rocviz.ui.studies.run_figures import derived, run_table
from rocviz.ui.studies.scripts import WIDTHS, figure_width
from rocviz.ui.widgets.text import literal, show_error

MEASURE_HELP = (
    "NCE (negative cross entropy) is the mean of −ln of the probability given to the true class. "
    "The Brier score is the mean squared error of the probability. Both are better when lower. "
    "AUROC judges only the ranking, and is better when higher."
)
PRIOR = Setting("sampling-prior", "50%", str)
UPLOAD_PRIOR = Setting("sampling-upload-prior", "", str)
"""One's own table starts at its own share of positives."""
VIEWS = {
    "curves": "Across priors",
    "ranking": "Ranking",
    "levels": "Sampling levels",
    "claims": "The paper's claims",
    "method": "Method",
}
VIEW = one_of("sampling-view", VIEWS, "curves")
MEASURE = one_of("sampling-measure", MEASURES, "nce")
EVALUATIONS = {DELETION: "Deleting rows", REWEIGHTING: "Reweighting"}
EVALUATION_NOTES = {
    DELETION: "As in the paper, test rows of one class are deleted at random to reach each prior.",
    REWEIGHTING: "Every test row stays, weighted to each prior. A fixed tree's loss is then a "
    "straight line and its AUROC is flat, so any wobble under deletion is sampling noise.",
}
_METHOD = """
1. **Split** the rows into halves with the same share of positives, by {folds} cross-validation.
1. **Search.** On the training half, a wrapper tries dropping ever more negatives, then adding ever
   more SMOTE positives. It keeps the level that cross-validates best by its *guide*: NCE, the Brier
   score or AUROC.
1. **Grow** an unpruned C4.5 tree at that level, and another with no sampling. Each is read with
   frequency leaves and with Laplace leaves, which makes the paper's eight lines.
1. **Test** each line on the other half, where 2% to 98% of the rows are positive.
1. **Compare** with a ninth line, which is not in the paper: the plain Laplace tree, with its odds
   multiplied by the test odds of a positive over the training odds.
"""


def results_view(run: Run[SamplingStudy]) -> None:
    results = run_table(run, "results")
    if results.empty:
        return
    row = st.container(horizontal=True)
    done = set(results["dataset"].unique())
    names = [name for name in run.study.datasets if name in done]
    dataset = one_of("sampling-data", names, UPLOAD if UPLOAD in names else names[0])
    name = dataset.widget(
        row.selectbox, "Data set", names, format_func=lambda n: _title(run, n), width=250
    )
    results, paths = (run_table(run, table, dataset=name) for table in ("results", "paths"))
    natural = natural_prior(results)
    typed = (UPLOAD_PRIOR if name == UPLOAD else PRIOR).widget(
        row.text_input,
        "Share of positives that you expect",
        help="The prior where the model will run, such as 2% or 0.02. Empty means the data's own.",
        placeholder=f"{percent(natural, 3)}, as in the data",
        width=250,
    )
    measure = MEASURE.widget(
        row.segmented_control,
        "Judge by",
        list(MEASURES),
        required=True,
        format_func=MEASURES.__getitem__,
        help=MEASURE_HELP,
    )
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

    def extract(subject: str, **filters: object) -> Extract:
        return Extract(run, subject, {"dataset": name} | filters)

    view, tab = _open_tab()
    with tab:
        if view == "curves":
            named = advice.prior if advice and typed.strip() else None
            _curves(results, measure, natural, named, extract)
        elif view == "ranking" and advice:
            _ranking(advice, extract)
        elif view == "levels":
            _levels(paths, extract)
        elif view == "claims":
            _claims(run)
        elif view == "method":
            st.markdown(_METHOD.format(folds=f"{run.study.repeats}×{OUTER_FOLDS}"), width=900)
    if entry := CATALOG.get(name):
        st.caption(
            literal(
                f"{entry.title}: {entry.description} Positive: {entry.positive}. "
                f"Data: {entry.credit}; licence {entry.licence}."
            )
        )


def _open_tab() -> tuple[str, Container]:
    """Streamlit knows a tab by its title, and the address by its name."""
    view, names = VIEW.get(), {title: name for name, title in VIEWS.items()}
    key = VIEW.widget_showing(VIEWS[view])
    tabs = st.tabs(list(names), key=key, on_change=lambda: VIEW.set(names[st.session_state[key]]))
    return view, tabs[list(VIEWS).index(view)]


def _title(run: Run[SamplingStudy], name: str) -> str:
    return CATALOG[name].title if name in CATALOG else run.title_of(name)


def _curves(
    results: pd.DataFrame,
    measure: str,
    natural: float,
    named: float | None,
    extract: Callable[..., Extract],
) -> None:
    options = st.container(horizontal=True, gap="medium")
    leaves = choice(
        "sampling-leaves",
        "Leaves",
        ["both", *LEAVES],
        "both",
        str.capitalize,
        options.radio,
        horizontal=True,
        help="A frequency leaf gives positives / rows. A Laplace leaf gives (positives + 1) / "
        "(rows + 2), so it is never certain.",
    )
    evaluation = choice(
        "sampling-evaluation",
        "Set the prior by",
        list(EVALUATIONS),
        DELETION,
        EVALUATIONS.__getitem__,
        options.radio,
        horizontal=True,
    )
    curves = mean_curves(results, measure, evaluation)
    if leaves != "both":
        curves = curves[curves["leaves"] == leaves]
    crossing = None if measure == "auroc" else crossover(curves)
    show_with_data(
        prior_figure(curves, measure, natural=natural, crossover=crossing, named=named),
        curves,
        extract("by-prior", measure=measure, leaves=leaves, evaluation=evaluation),
    )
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
        f"{EVALUATION_NOTES[evaluation]} Lines are means over the folds. {note} The "
        "prior-corrected tree is not in the paper, and has to be told the prior."
    )


def _ranking(advice: Advice, extract: Callable[..., Extract]) -> None:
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
    csv_button(ranking, extract("ranking", measure=advice.measure, prior=advice.prior))


def _levels(paths: pd.DataFrame, extract: Callable[..., Extract]) -> None:
    levels = chosen_levels(paths)
    st.markdown(
        "**What each wrapper chose.** Each point is a fold; further right is more sampling."
    )
    places = st.columns(2) if figure_width() > WIDTHS[0] else [st.container(), st.container()]
    for place, level in zip(places, ("negatives", "smote"), strict=True):
        with place:
            show_with_data(levels_figure(levels, level), levels, extract(f"chosen-{level}"))

    st.markdown(
        "**How it got there.** A wrapper drops negatives step by step, then adds SMOTE positives "
        "to its best level. Each phase ends after three steps with no improvement. The large "
        "marker is its choice. The paths are set a little apart, so that none hides another."
    )
    folds = {
        f"{repeat}-{fold}": (repeat, fold)
        for repeat, fold in paths[FOLD].drop_duplicates().itertuples(index=False)
    }
    titles = {key: f"Repeat {repeat + 1}, half {fold + 1}" for key, (repeat, fold) in folds.items()}
    with st.container(horizontal=True, gap="medium"):
        key = choice(
            "sampling-fold", "Fold", list(folds), next(iter(folds)), titles.__getitem__, width=200
        )
        leaves = choice(
            "path-leaves",
            "Leaves",
            list(LEAVES),
            "laplace",
            str.capitalize,
            st.radio,
            horizontal=True,
        )
    repeat, fold = folds[key]
    path = paths[
        (paths["repeat"] == repeat) & (paths["fold"] == fold) & (paths["leaves"] == leaves)
    ]
    shown = extract("wrapper-path", repeat=repeat, fold=fold, leaves=leaves)
    show_with_data(path_figure(path, leaves), path, shown)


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
    if figure_width() < WIDTHS[-1] and len(table) > 1:
        st.caption("Scroll sideways to see every data set.")
    with st.container(key="sampling-claims"):
        st.table(pd.DataFrame(table).rename_axis("Claim"), border="horizontal")
    st.caption(
        "✓ holds, ✗ fails. Judged on means over the folds, with rows deleted as in the paper. "
        "These are not significance tests."
    )
    with st.expander("What the numbers are"):
        tests = findings.drop_duplicates("claim")
        st.markdown("\n".join(f"- **{row.claim}.** {row.test}" for row in tests.itertuples()))
    csv_button(findings, Extract(run, "claims", {"evaluation": DELETION}))
