"""The chosen examples that a visitor sees first, and their models' stored scores.

Importing scikit-learn takes longer than all the rest of a start, so the first plot does without.
`python -m scripts.store_opening_scores` fits and stores them.
"""

from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import numpy as np
import streamlit as st

from rocviz.core.arrays import Floats, Ints
from rocviz.paths import ASSETS
from rocviz.ui.state.conditions import COST_FN, COST_FP, PRIOR
from rocviz.ui.state.settings import Setting, one_of

OPENING_DATASET = "heart-disease"
OPENING_SEED = 0
"""Of an address that names none."""
EXAMPLE_SEED = 4
STORED = ASSETS / "precomputed" / "opening.npz"
_SEEN = "data seen"


@dataclass(frozen=True)
class Example:
    """Conditions for the opening data set, and what they show. A test holds each story true."""

    name: str
    title: str
    story: str
    prior: float
    fn: float = 1

    def settings(self, seed: Setting[int]) -> list[tuple[Setting[Any], object]]:
        """With None for a cost of 1, which then does not count as given."""
        fn = None if self.fn == 1 else self.fn
        return [(seed, EXAMPLE_SEED), (PRIOR, self.prior), (COST_FN, fn), (COST_FP, None)]


EXAMPLES = {
    example.name: example
    for example in (
        Example(
            "screening",
            "Screening",
            "1 in 10 is ill, and a miss costs 3 false alarms. "
            "Selectors blind to the prior pay more.",
            prior=0.1,
            fn=3,
        ),
        Example(
            "costly",
            "Costly misses",
            "A miss costs 10 false alarms, and another model wins, at a low threshold.",
            prior=0.3,
            fn=10,
        ),
        Example(
            "rare",
            "Rare disease",
            "At 1 in 100, the rule that looks best loses to flagging nobody on the test rows.",
            prior=0.01,
        ),
        Example(
            "even",
            "As trained",
            "At the data's own prior and equal costs, the five hull selectors agree.",
            prior=0.46,
        ),
    )
}
EXAMPLE: Setting[str | None] = one_of("example", EXAMPLES, None)


def is_first_view() -> bool:
    return _SEEN not in st.session_state


def follow_data(seed: Setting[int], *, uploading: bool) -> None:
    """Call wherever data is chosen. An upload starts without what an example has set."""
    st.session_state[_SEEN] = True
    if (name := EXAMPLE.get()) and uploading:
        EXAMPLE.set(None)
        for setting, value in EXAMPLES[name].settings(seed):
            if setting.get() == value:
                setting.set(None)


def recipe(dataset: str) -> str:
    return f"{dataset}, scikit-learn {version('scikit-learn')}"


def stored_scores(dataset: str, rows: Ints, seed: int, model: str) -> Floats | None:
    """The scores of this very fit on a built-in data set, if they are stored."""
    with np.load(STORED) as stored:
        if f"{model} {seed}" not in stored or stored["recipe"] != recipe(dataset):
            return None
        return stored[f"{model} {seed}"] if np.array_equal(stored[f"rows {seed}"], rows) else None
