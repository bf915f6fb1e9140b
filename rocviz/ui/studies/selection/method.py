"""The method in five steps, with this run's own settings."""

from collections.abc import Iterable

import streamlit as st

from rocviz.core.methods.selectors import SELECTORS
from rocviz.core.phrases import listed
from rocviz.inputs.cells import counted
from rocviz.learning.label_shift import SHIFTS
from rocviz.learning.models import MODELS
from rocviz.live.glossary import define
from rocviz.study.jobs.store import Run
from rocviz.study.selection.picks import PAPER_SELECTORS, RATIO_AS_PRIOR
from rocviz.study.selection.study import SelectionStudy
from rocviz.ui.widgets.text import literal

_SHIFTING = {
    "random": "repeats rows of one class and deletes rows of the other",
    "smote-nearmiss": "makes up rows of one class, and keeps the other's that lie nearest to it",
}


def method_view(run: Run[SelectionStudy]) -> None:
    study = run.study
    models = [
        literal(name) if name in study.own_models else MODELS[name].title for name in study.models
    ]
    shifts = " ".join(f"*{SHIFTS[name].title}* {_SHIFTING[name]}." for name in study.shifts)
    steps = (
        f"**Split** the rows into training, validation and test sets "
        f"({listed(study.splits)}, in percent), with the same share of positives in each.",
        f"**Fit** {listed(models)} on the training set. Each model with each threshold is a rule.",
        f"**Change the conditions.** The test set's share of positives becomes "
        f"{_either(study.prior_ratios)} times the training set's: that is the *prior ratio*. "
        f"{shifts} A miss costs {_either(study.costs_fn)} (the *FN cost*), and a false alarm 1.",
        "**Pick.** Each selector is told the new prior and costs, and picks a rule from the "
        "validation set alone.",
        "**Pay** for that rule on the changed test set. Its *regret* is its cost above that of the "
        "*oracle*, the rule on the validation hull that turns out cheapest.",
    )
    with st.container(width=900):
        st.markdown("\n".join(f"1. {step}" for step in steps))
        st.markdown(
            f"This run has {counted(study.repeats, 'random repeat')} of those steps on "
            f"{counted(len(study.datasets), 'data set')}, and measures cost in two ways.\n\n"
            f"- **Expected cost.** {define('expected cost')}\n"
            f"- **Normalized cost.** {define('normalized cost')}"
        )
        st.markdown("##### The selectors\n\n" + selector_list(study.selectors))


def selector_list(names: Iterable[str]) -> str:
    """A Markdown list of what each selector does, and whose it is."""
    return "\n".join(
        f"- **{markdown_title(name)}.** {_summary(name)}"
        for name in names
        if name != RATIO_AS_PRIOR
    )


def markdown_title(selector: str) -> str:
    return SELECTORS[selector].title if selector in SELECTORS else literal(selector)


def _summary(name: str) -> str:
    if name not in SELECTORS:
        return "A function that was given to `rocviz.run_study`."
    return SELECTORS[name].summary + " *Not in the paper.*" * (name not in PAPER_SELECTORS)


def _either(levels: Iterable[float]) -> str:
    return listed([f"{level:g}" for level in levels]).replace(" and ", " or ")
