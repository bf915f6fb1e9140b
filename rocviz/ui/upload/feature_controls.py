"""The controls that only a table of features needs."""

from collections.abc import Sequence

import streamlit as st

from rocviz.core.errors import InputError
from rocviz.data.dataset import Dataset
from rocviz.inputs.reading import Column
from rocviz.inputs.roles.features import kind_of, study_table
from rocviz.inputs.roles.roles import Choices
from rocviz.ui.upload.state import choose, current_upload
from rocviz.ui.widgets.text import literal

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


def table_for_new_study() -> Dataset | None:
    """The visitor's table, if a study can take it. It says which rows are left out, or why not."""
    upload = current_upload()
    if not isinstance(whole := upload and upload.interpretation.data, Dataset):
        return None
    try:
        table = study_table(whole)
    except InputError as obstacle:
        st.warning(literal(f"{whole.name} cannot be studied. {obstacle}"))
        return None
    if len(table) < len(whole):
        st.caption(
            f"A study fills no gaps, so it takes {len(table):,} of the {len(whole):,} rows of "
            f"{literal(whole.name)}."
        )
    return table
