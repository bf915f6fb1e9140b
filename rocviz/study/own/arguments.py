"""`run_study`'s arguments, in whichever form they come, as a study."""

import pickle
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rocviz.core.errors import InputError
from rocviz.core.methods.oracle import ORACLE
from rocviz.data.dataset import Dataset
from rocviz.inputs.arrays import labels_from
from rocviz.inputs.cells import listed, quoted
from rocviz.learning.models import MODELS, PAPER_MODELS
from rocviz.study.own.models import check_estimator
from rocviz.study.own.selectors import keywords_of
from rocviz.study.own.shipping import fingerprint, packed
from rocviz.study.own.study import Methods, OwnMethodsStudy
from rocviz.study.selection.study import SelectionStudy, study_selectors

_LONGEST_NAME = 60


def study_of(models: Any, selectors: Any, encode: bool, **settings: Any) -> SelectionStudy:
    """With none of the caller's methods, this is the very study that the command runs."""
    built_in_models, estimators = _sorted_out(PAPER_MODELS if models is None else models, "model")
    built_in_selectors, functions = _sorted_out(() if selectors is None else selectors, "selector")
    titles = [MODELS[name].title for name in built_in_models if name in MODELS]
    _refuse_taken(estimators, titles, "model")
    _refuse_taken(functions, (*study_selectors(), ORACLE), "selector")
    for name, estimator in estimators.items():
        check_estimator(name, estimator)
    for name, function in functions.items():
        keywords_of(name, function)

    settings["models"] = (*built_in_models, *estimators)
    settings["selectors"] = (*(built_in_selectors or study_selectors()), *functions)
    if not estimators and not functions:
        return SelectionStudy(**settings)
    methods = Methods(estimators, functions)
    try:
        pickled, code = packed(methods), fingerprint(methods)
    except (pickle.PicklingError, TypeError, ValueError) as error:
        raise InputError(
            f"Your models and selectors cannot be sent to the workers: {error}. Open files, "
            "connections and locks inside the function or the method that uses them."
        ) from error
    settings |= {"estimators": tuple(estimators), "functions": tuple(functions)}
    return OwnMethodsStudy(**settings, encode=encode, code=code, pickled=pickled)


def _sorted_out(given: Any, noun: str) -> tuple[list[str], dict[str, Any]]:
    """The names of built-in methods, and the caller's own by name."""
    found: dict[str, Any] = {}
    for name, method in _pairs(given):
        if not (isinstance(name, str) and name.strip() and len(name) <= _LONGEST_NAME):
            raise InputError(f"Name each {noun} with a text of 1 to {_LONGEST_NAME} characters.")
        if isinstance(method, str) and method != name:
            raise InputError(
                f"The built-in {noun} {quoted(method)} cannot be renamed. "
                f"List it by itself, as in [{quoted(method)}, {{'mine': ...}}]."
            )
        if name in found:
            raise InputError(f"Two {noun}s are named {quoted(name)}. Give each its own name.")
        found[name] = method
    own = {name: method for name, method in found.items() if not isinstance(method, str)}
    return [name for name in found if name not in own], own


def _pairs(given: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(given, str):
        yield given, given
    elif isinstance(given, Mapping):
        yield from given.items()
    elif not isinstance(given, list | tuple):
        yield getattr(given, "__name__", type(given).__name__), given
    elif _is_pair(given):
        yield given[0], given[1]
    else:
        for item in given:
            yield from _pairs(item)


def _is_pair(given: Any) -> bool:
    """Such as ("mine", estimator), which is how scikit-learn lists named estimators."""
    if not (isinstance(given, tuple) and len(given) == 2 and isinstance(given[0], str)):
        return False
    return not isinstance(given[1], str | Mapping | list | tuple)


def _refuse_taken(own: Iterable[str], taken: Iterable[str], noun: str) -> None:
    if clash := set(own).intersection(taken):
        raise InputError(f"A built-in {noun} is named {quoted(min(clash))}. Rename yours.")


def several(values: Any) -> tuple[Any, ...]:
    """A factor's values, of which one may be given by itself."""
    is_one = isinstance(values, str) or not isinstance(values, Iterable)
    return (values,) if is_one else tuple(values)


def numbers(noun: str, values: Any) -> tuple[float, ...]:
    try:
        return tuple(map(float, several(values)))
    except (TypeError, ValueError):
        raise InputError(f"{values!r} cannot be the {noun}. Give a number, or several.") from None


def table_of(features: Any, labels: Any, positive: object) -> Dataset:
    """Columns of numbers stay numbers, and all others are categories."""
    frame, classes = pd.DataFrame(features).rename(columns=str), labels_from(labels, positive)
    if len(frame) != len(classes.missing):
        raise InputError(
            f"There are {len(frame):,} rows of features, but {len(classes.missing):,} labels. "
            "Give one label for each row."
        )
    both_indexed = isinstance(labels, pd.Series) and isinstance(features, pd.DataFrame)
    if both_indexed and not labels.index.equals(frame.index):
        raise InputError("The features and the labels have different indexes. Align them.")
    if frame.empty or frame.columns.has_duplicates:
        raise InputError("The table needs rows, and columns that each have a name of their own.")
    gaps = frame.replace([np.inf, -np.inf], np.nan).isna().any()
    if gaps.any() or classes.missing.any():
        where = listed(frame.columns[gaps]) if gaps.any() else "the labels"
        raise InputError(
            f"The study needs complete rows, and there are gaps or infinities in {where}. "
            "Drop those rows, or fill them."
        )
    typed = {
        name: column.astype(float)
        if pd.api.types.is_numeric_dtype(column)
        else column.astype(str).astype("category")
        for name, column in frame.reset_index(drop=True).items()
    }
    return Dataset("table from Python", pd.DataFrame(typed), classes.is_positive)
