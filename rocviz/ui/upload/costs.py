"""An upload's columns as costs for each case: reading them, offering one, and refusing one."""

from collections.abc import Callable, Collection
from contextlib import suppress

import streamlit as st

from rocviz.core.errors import InputError
from rocviz.core.numbers import exact
from rocviz.core.phrases import listed
from rocviz.core.roc.sample import LeakingCostError
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.data.dataset import Dataset
from rocviz.decision.options import OPTIONS
from rocviz.inputs.roles.columns import is_id, is_numeric
from rocviz.ui.state.costs import COLUMNS, NUMBERS, choose_column, chosen_columns
from rocviz.ui.state.source import Source
from rocviz.ui.upload.state import choose, current_upload
from rocviz.ui.widgets.text import literal


def read_cost_columns() -> None:
    """Have the upload read the columns that the address names."""
    names = tuple(dict.fromkeys(_in_use().values()))
    if (upload := current_upload()) and names != upload.choices.costs:
        choose("costs", names)


def possible_columns() -> list[str]:
    """Those that could be a cost, with the ones that look like money first."""
    upload = current_upload()
    if not (upload and (account := upload.interpretation.account)):
        return []
    others = (
        column.name
        for column in upload.file.table.columns
        if is_numeric(column) and not (column.name == account.label or is_id(column))
    )
    return list(dict.fromkeys([*account.amounts, *upload.choices.costs, *others]))


def cost_offer() -> None:
    """A line that offers an amount as a cost, or says which are in use and how to stop."""
    if (upload := current_upload()) is None:
        return
    found = upload.interpretation
    _settle_constants(found.data)
    in_use = _in_use()
    if found.roles and (lacking := [c for c in COLUMNS if COLUMNS[c].get() and c not in in_use]):
        for cost in lacking:
            choose_column(cost, None)
        st.toast("This file lacks a column that was a cost. A number is used instead.")
    problem, amounts = found.problem, found.account.amounts if found.account else ()
    offered = None if in_use else next(iter(amounts), None)
    if not (in_use or offered):
        return
    with st.container(horizontal=True, vertical_alignment="center", key="cost-offer"):
        if offered:
            st.caption(f"**{literal(offered)}** looks like money.", width="content")
            _link("Use it as the cost of a miss", choose_column, "cost_fn", offered)
            return
        if isinstance(problem, LeakingCostError):
            mean = f"Use its mean, {exact(problem.mean)}"
            st.button(mean, on_click=_use_number, args=([problem.column], problem.mean))
        uses = (f"{name} is the {OPTIONS[cost].noun}" for cost, name in in_use.items())
        st.caption(literal(f"In each row, {listed(list(uses))}."), width="content")
        _link("Go back to one cost for all", _use_number, list(in_use.values()), None)


def _settle_constants(data: Source | Dataset | None) -> None:
    """A column that never varies is a number, and belongs in its box."""
    columns = data.costs if isinstance(data, Dataset) else {}
    if isinstance(data, Source) and isinstance(data.validation, ScoreSpace):
        columns = data.validation.sample.costs
    for name, values in columns.items():
        if values.min() == values.max():
            st.toast(literal(f"{name} is {exact(values[0])} in every row, so it is one number."))
            _use_number([name], float(values[0]))


def _in_use() -> dict[str, str]:
    if any(each.get() for each in COLUMNS.values()) and (upload := current_upload()):
        with suppress(InputError):  # the page says why the file cannot be read
            return chosen_columns(upload.file.table.names)
    return {}


def _use_number(columns: Collection[str], number: float | None) -> None:
    """With None, each cost goes back to the number that it had."""
    for cost, name in _in_use().items():
        if name in columns:
            choose_column(cost, None)
            if number is not None:
                NUMBERS[cost].receive(number)


def _link(label: str, action: Callable[..., None], *arguments: object) -> None:
    st.button(f":primary[{label}]", type="tertiary", on_click=action, args=arguments)
