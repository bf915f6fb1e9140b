"""Which selector has the least regret. And what a wrong slope costs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from rocviz.core.methods.selectors import SELECTORS
from rocviz.core.numbers import significant
from rocviz.core.phrases import listed
from rocviz.figures.selection_study.overview import mismatch_figure, summary_figure
from rocviz.figures.selection_study.panels import title_of
from rocviz.inputs.cells import counted
from rocviz.live.glossary import define
from rocviz.study.jobs.store import Run
from rocviz.study.selection.picks import PAPER_SELECTORS
from rocviz.study.selection.study import SelectionStudy
from rocviz.study.selection.summary import LEVEL, Summary, regret_by_mismatch, summarise
from rocviz.ui.studies.downloads import Extract, csv_button, show_with_data
from rocviz.ui.studies.filters import ALL
from rocviz.ui.studies.run_panel import on_demand
from rocviz.ui.studies.selection.method import markdown_title, selector_list
from rocviz.ui.studies.selection.view import View, all_or_one_level, controls, metric_choice


def summary_view(run: Run[SelectionStudy]) -> None:
    answer = st.container()
    with controls():
        metric = metric_choice()
        ratio = all_or_one_level(run, "prior_ratio", "summary")
        cost_fn = all_or_one_level(run, "cost_fn", "summary")
        view = View.chosen(run)

    def compute() -> Summary | None:
        if view.table("results").empty:
            return None
        rows = view.of_metric("results", metric)
        rows = rows if ratio == ALL else rows[rows["prior_ratio"] == ratio]
        return summarise(rows if cost_fn == ALL else rows[rows["cost_fn"] == cost_fn])

    summary = view.kept(("summary", metric, ratio, cost_fn), compute)
    extract = view.extract("summary", metric=metric, prior_ratio=ratio, cost_fn=cost_fn)
    if summary is None:
        answer.info("No selector has a result here.")
    else:
        answer.markdown(_answer(summary, metric) + _among_the_papers(summary))
        draw = partial(summary_figure, summary, metric=metric)
        show_with_data(
            lambda width: view.kept((summary, width), lambda: draw(width=width)),
            summary.selectors,
            extract,
        )
        st.caption(_reading(summary))
    view.explain_doubts(
        run.study.datasets, [level for level in run.study.prior_ratios if ratio in (ALL, level)]
    )
    if summary is not None:
        _details(summary, extract)


def mismatch_view(run: Run[SelectionStudy]) -> None:
    st.markdown(
        "**What if the prior or the costs are guessed wrongly?** Selectors are told a slope "
        "that is off by a factor, and are judged under the true conditions. Left of ×1 they flag "
        "too much, and right of it too little. Those that ignore the conditions stay level."
    )
    with controls():
        metric = metric_choice()
        view = View.chosen(run)
    if view.table("mismatch").empty or view.table("results").empty:
        st.info("This run has no mismatch. Give a new run some under **Change the settings**.")
        return
    table = view.kept(
        ("mismatch", metric),
        lambda: regret_by_mismatch(*(view.of_metric(t, metric) for t in ("results", "mismatch"))),
    )
    extract = view.extract("mismatch", metric=metric, prior_ratio=ALL, cost_fn=ALL)
    show_with_data(mismatch_figure(table, metric=metric), table, extract)
    st.caption(
        "Means over all prior ratios and FN costs, with ordinary ties. ROCCH and Exp-Cost-Min "
        "share one line. Hover for intervals."
    )


def _answer(summary: Summary, metric: str) -> str:
    table = summary.selectors
    level = list(table.loc[table["regret"] == table["regret"].iloc[0], "selector"])
    sentence = (
        f"#### {_listed(level)} {'have' if len(level) > 1 else 'has'} the lowest mean regret: "
        f"{significant(table['regret'].iloc[0])} in {metric} cost\n\n"
    )
    if len(level) == len(table):
        return sentence
    if summary.block == "repeat":
        return sentence + (
            "This is one data set, and its repeats share their rows, so there are no tests, and "
            "the intervals show the luck of the split alone."
        )
    beaten = summary.beaten()
    close = [name for name in table["selector"] if name not in (*beaten, *level)]
    best = _listed([summary.best])
    if summary.too_few_blocks:
        return sentence + (
            f"That is over {summary.blocks} data sets{_friedman(summary)}, which are too few for "
            "the tests between pairs to show a lead, however large."
        )
    sentence += f"Over {summary.blocks} data sets{_friedman(summary)}, "
    if not beaten:
        return sentence + f"the tests cannot tell {best} from any other selector."
    if not close:
        return sentence + f"{best} is clearly ahead of every other selector."
    return sentence + (
        f"{best} is clearly ahead of {_listed(beaten)}. "
        f"Its lead over {_listed(close)} could be luck."
    )


def _among_the_papers(summary: Summary) -> str:
    """A reader who came to check the paper has not met the other selectors."""
    regrets = summary.selectors.set_index("selector")["regret"]
    theirs = regrets[regrets.index.isin(PAPER_SELECTORS)]
    if len(theirs) in (0, len(regrets)):
        return ""
    ours = [name for name in regrets.index if name in SELECTORS and name not in PAPER_SELECTORS]
    whose = f" {_listed(ours)} {'are' if len(ours) > 1 else 'is'} rocviz's own." if ours else ""
    if summary.best in PAPER_SELECTORS:
        return whose
    best = list(theirs.index[theirs == theirs.min()])
    return (
        f"{whose} Of the paper's selectors, **{_listed(best)}** "
        f"{'have' if len(best) > 1 else 'has'} the least regret: {significant(theirs.min())}."
    )


def _friedman(summary: Summary) -> str:
    if summary.friedman_p is None:
        return ""
    return f" (Friedman's test: p = {significant(summary.friedman_p, 2)})"


def _reading(summary: Summary) -> str:
    blocks = counted(summary.blocks, "data set" if summary.block == "dataset" else "repeat")
    return (
        f"**Regret:** {define('regret')} The oracle chooses among the hull's rules, so a selector "
        "that is not tied to the hull can beat it, and have a negative regret. "
        f"Bars are 95% intervals over {blocks}. Ties go to the lowest FPR, then to the first "
        "model: the paper's own tie rule lets ROCCH see the test set."
    )


def _details(summary: Summary, extract: Extract) -> None:
    with st.expander("The selectors"):
        st.markdown(selector_list(summary.selectors["selector"]))
    if summary.pairs.empty or not (tests := on_demand("Tests between each pair")):
        return
    with tests:
        st.caption(
            "Wilcoxon's signed-rank test on each data set's mean regret. Holm's correction allows "
            f"for the number of pairs. “Clearly ahead” means a corrected p under {LEVEL}."
        )
        st.dataframe(_pair_table(summary.pairs), hide_index=True)
        csv_button(summary.pairs, replace(extract, name="pairwise-tests"))


def _pair_table(pairs: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Lower mean regret": pairs["better"].map(title_of),
            "Higher": pairs["worse"].map(title_of),
            "Difference": pairs["difference"].map(significant),
            "Data sets won": pairs["wins"],
            "Lost": pairs["losses"],
            "p": pairs["p_value"].map(lambda p: significant(p, 2)),
            "Holm's p": pairs["holm_p"].map(lambda p: significant(p, 2)),
        }
    )


def _listed(selectors: Sequence[str]) -> str:
    return listed([markdown_title(selector) for selector in selectors])
