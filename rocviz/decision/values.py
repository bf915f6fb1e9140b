"""What a user typed or passed, as an option's value. Each reader is told the option's noun."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rocviz.core.errors import InputError
from rocviz.core.limits import AIMS, Aim
from rocviz.core.numbers import parse_number, parse_share
from rocviz.core.ranges import Span

MAX_VOLUME = 10**15


def read_float(value: Any, noun: str) -> float:
    try:
        return parse_number(value) if isinstance(value, str) else float(value)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"The {noun} is {value!r}. Give a number, such as 5.") from None


def read_share(value: Any, noun: str) -> float:
    return parse_share(value) if isinstance(value, str) else read_float(value, noun)


def read_volume(value: Any, noun: str) -> int:
    if not (1 <= (volume := read_float(value, noun)) <= MAX_VOLUME and volume.is_integer()):
        raise InputError(f"The volume is {volume:g}. Give a whole number of cases, from 1 to 1e15.")
    return int(volume)


def _pair(values: Any) -> tuple[Any, Any]:
    """The two values, or two gaps if there are not exactly two."""
    try:
        first, second = values
    except (TypeError, ValueError):
        return None, None
    return first, second


def read_span(read: Callable[[Any, str], float], ends: Any, noun: str) -> Span:
    low, high = _pair(ends)
    if low is None or high is None:
        raise InputError(f"The {noun} needs two ends. Give the lowest and highest.")
    return read(low, f"end of the {noun}"), read(high, f"end of the {noun}")


def read_rule(rule: Any, noun: str) -> tuple[str, float | None]:
    model, given = (rule, None) if isinstance(rule, str) else _pair(rule)
    threshold = (
        None if given is None or given == "-" else read_float(given, f"threshold of the {noun}")
    )
    if model is None or (threshold is not None and math.isnan(threshold)):
        raise InputError(f"The {noun} is incomplete. Give its model and its threshold.")
    return str(model), threshold


def read_confidence(value: Any, noun: str) -> float | None:
    if value is None or str(value).strip().lower() == "none":
        return None
    if not 0.5 <= (confidence := read_share(value, noun)) <= 0.999999:
        raise InputError(
            f"The confidence is {confidence:g}. Give a share from 0.5 to 0.999999, such as 95%, or "
            "none to judge the limits as measured."
        )
    return confidence


def read_aim(value: Any, noun: str) -> Aim:
    for aim in AIMS:
        if aim == value:
            return aim
    raise InputError(f"There is no aim {value!r}. Use one of: {', '.join(AIMS)}.")


def read_cost(value: Any, noun: str) -> float | str:
    """A number, or else the name of a column."""
    if np.ndim(value):
        raise InputError(
            f"The {noun} is given for each row, which only `select` can take. Call that again."
        )
    try:
        return read_float(value, noun)
    except InputError:
        if isinstance(value, str) and any(map(str.isalpha, value)):
            return value
        raise


def read_factor(value: Any, noun: str) -> float:
    if not 0 < (factor := read_float(value, noun)) < math.inf:
        raise InputError(f"The {noun} is {factor:g}. Use a finite factor above 0.")
    return factor
