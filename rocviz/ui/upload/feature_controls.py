"""The controls that only a table of features needs."""

from collections.abc import Sequence

import streamlit as st

from rocviz.inputs.reading import Column
from rocviz.inputs.roles.features import kind_of
from rocviz.inputs.roles.roles import Choices
from rocviz.ui.upload.state import choose

_KEY = "choice-categories"


def category_control(features: Sequence[Column], choices: Choices) -> None:
    """Switch columns between number and category. Pure text can only be a category."""
    kinds = {column.name: kind_of(column, choices) for column in features if column.number_share}

    def switch() -> None:
        now = {name: "category" if name in st.session_state[_KEY] else "number" for name in kinds}
        changed = {name: kind for name, kind in now.items() if kind != kinds[name]}
        choose("feature_kinds", list((dict(choices.feature_kinds) | changed).items()))

    if kinds:
        st.session_state[_KEY] = [name for name, kind in kinds.items() if kind == "category"]
        st.multiselect(
            "Numbers to read as categories",
            list(kinds),
            key=_KEY,
            on_change=switch,
            placeholder="(none)",
            help="Add a column of codes, such as 11, 24 and 32. Remove a column to read it as "
            "numbers, with any words in it as gaps.",
        )
