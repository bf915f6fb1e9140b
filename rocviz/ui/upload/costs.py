"""An upload's columns as costs for each case: reading them, offering one, and refusing one."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace

import numpy as np
import streamlit as st

from rocviz.core.arrays import Ints
from rocviz.core.errors import InputError
from rocviz.core.numbers import exact
from rocviz.core.phrases import listed
from rocviz.core.roc.sample import LeakingCostError, Sample
from rocviz.core.roc.spaces import RocSpace, ScoreSpace, with_rows
from rocviz.data.dataset import Dataset
from rocviz.decision.options import OPTIONS
from rocviz.inputs.cells import counted
from rocviz.inputs.roles.columns import is_id, is_money, is_numeric
from rocviz.learning.split import Parts
from rocviz.ui.state.costs import COLUMNS, NUMBERS, choose_column, chosen_columns
from rocviz.ui.state.source import Source
from rocviz.ui.upload.state import choose, current_upload
from rocviz.ui.widgets.text import literal


def read_cost_columns() -> None:
    """Have the upload read the columns that the address names. Features stay features."""
    upload = current_upload()
    if not (upload and (any(each.get() for each in COLUMNS.values()) or upload.choices.costs)):
        return
    names = tuple(dict.fromkeys(_in_use().values()))
    if isinstance(upload.interpretation.data, Dataset):
        names = ()
    if names != upload.choices.costs:
        choose("costs", names)


def possible_columns() -> list[str]:
    """Those that could be a cost, with the ones that look like money first."""
    upload = current_upload()
    if not (upload and (found := upload.interpretation).roles and found.account):
        return []
    table, account = found.roles.table, found.account
    if isinstance(found.data, Dataset):
        names = list(found.data.features.select_dtypes("number"))
    elif found.data and isinstance(found.data.validation, ScoreSpace):
        spare = (*upload.choices.costs, *account.skipped, *account.used)
        names = [n for n in dict.fromkeys(spare) if (c := table.find(n)) and is_numeric(c)]
    else:
        return []
    plausible = (name for name in map(str, names) if not is_id(table[name]))
    return sorted(plausible, key=lambda name: not is_money(table[name]))


def cost_offer(problem: InputError | None = None) -> None:
    """A line on what a miss costs, or after a `problem` the ways out of it."""
    if (upload := current_upload()) is None:
        return
    found, in_use = upload.interpretation, _in_use()
    if found.roles and (lacking := [c for c in COLUMNS if COLUMNS[c].get() and c not in in_use]):
        for cost in lacking:
            choose_column(cost, None)
        st.toast("This file lacks a column that was a cost. A number is used instead.")
    problem = problem or found.problem
    offered = None if problem or in_use else _amount()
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


def without_constant_costs(source: Source) -> None:
    """A column that never varies is a number, and belongs in its box."""
    space = source.validation
    for name, values in (space.sample.costs if isinstance(space, ScoreSpace) else {}).items():
        if values.min() == values.max():
            st.toast(literal(f"{name} is {exact(values[0])} in every row, so it is one number."))
            _use_number([name], float(values[0]))


def feature_costs(dataset: Dataset) -> tuple[str, ...]:
    """The features that are costs too. It refuses a bad one before any model is trained."""
    names = tuple(dict.fromkeys(_in_use().values()))
    if unfit := [name for name in names if name not in dataset.features.select_dtypes("number")]:
        raise InputError(
            f"The cost {unfit[0]!r} is not among the features that are read as numbers. Make it "
            "one under “Check or change”, or use one cost for all."
        )
    if costs := {name: dataset.features[name].to_numpy(float) for name in names}:
        Sample.of_complete_rows(dataset.labels, costs, costs=costs)
    return names


def with_feature_costs(
    source: Source, dataset: Dataset, parts: Parts, names: Collection[str]
) -> Source:
    """Trained models with some features as costs too. A row without its cost is not judged."""
    costs = {name: dataset.features[name].to_numpy(float) for name in names}
    known = dataset.features[list(names)].notna().all(axis=1).to_numpy()

    def costed(space: RocSpace, rows: Ints) -> ScoreSpace:
        own = {name: values[rows] for name, values in costs.items()}
        sample = replace(with_rows(space, "A cost for each case").sample, costs=own)
        kept = np.flatnonzero(known[rows])
        return ScoreSpace(replace(sample.take(kept), rows_dropped=len(rows) - len(kept)))

    features, lacking = source.test_features, int(np.count_nonzero(~known))
    gaps = f" The rules are not judged on the {counted(lacking, 'row')} without a cost."
    return replace(
        source,
        validation=costed(source.validation, parts.validation),
        test=source.test and costed(source.test, parts.test),
        test_features=None if features is None else features[known[parts.test]],
        training=source.training + gaps * bool(lacking),
    )


def _in_use() -> dict[str, str]:
    if upload := current_upload():
        with suppress(InputError):  # the page says why the file cannot be read
            return chosen_columns(upload.file.table.names)
    return {}


def _amount() -> str | None:
    upload = current_upload()
    if not (upload and (found := upload.interpretation).account):
        return None
    amounts = found.account.amounts
    if isinstance(found.data, Dataset):
        amounts = tuple(n for n in possible_columns()[:1] if is_money(upload.file.table[n]))
    return next(iter(amounts), None)


def _use_number(columns: Collection[str], number: float | None) -> None:
    """With None, each cost goes back to the number that it had."""
    for cost, name in _in_use().items():
        if name in columns:
            choose_column(cost, None)
            if number is not None:
                NUMBERS[cost].receive(number)


def _link(label: str, action: Callable[..., None], *arguments: object) -> None:
    st.button(f":primary[{label}]", type="tertiary", on_click=action, args=arguments)
