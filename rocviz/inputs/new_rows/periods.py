"""A column of dates, or of months or weeks, as periods in order."""

import calendar
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rocviz.core.checking.rows import Groups
from rocviz.core.errors import InputError
from rocviz.inputs.cells import is_missing, is_number, plain_spelling
from rocviz.inputs.questions import Question
from rocviz.inputs.reading import Column
from rocviz.inputs.reading.arrow import to_numpy
from rocviz.inputs.roles.vocabulary import DATE_WORDS, has_word, squeezed

DATE_ORDERS = ("day-first", "month-first")
MOST_PERIODS = 120

_UNITS = ("period", "batch", "year", "quarter", "month", "week", "day")
_MONTHS = {
    name.lower(): n
    for n in range(1, 13)
    for name in (calendar.month_abbr[n], calendar.month_name[n])
}
_NAMED = {"quarter": r"(?i)\d{4}[- ]?Q[1-4]", "week": r"(?i)\d{4}-?W\d\d"}
_TIME = r"[,T ]\s*\d\d?:\d\d.*$"
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\W+", re.IGNORECASE)
_EPOCH, _SPREADSHEET_EPOCH = date(1970, 1, 1), date(1899, 12, 30)

# Every separator has become a space by the time that these are tried.
_PLAIN = ["%Y %m %d", "%Y %m", "%m %Y", "%d %b %Y", "%d %b %y", "%b %d %Y", "%b %Y", "%b %y"]
_BY_ORDER = {"day-first": ["%d %m %Y", "%d %m %y"], "month-first": ["%m %d %Y", "%m %d %y"]}


def periods_of(column: Column, order: str | None = None) -> Groups | None:
    """None if the column does not tell the time. `order` settles dates such as 01/02/2026."""
    if not column.peek:
        return None
    if found := _days(column, order):
        return _calendar_periods(column.name, *found)
    unit = squeezed(column.name) if squeezed(column.name) in _UNITS else None
    for name, pattern in _NAMED.items():
        unit = name if all(re.fullmatch(pattern, text) for text in column.peek) else unit
    if all(text.lower() in _MONTHS for text in column.peek):
        unit = "month"
    if unit is None or column.distinct > MOST_PERIODS:
        return None
    names = column.levels.values
    return ordered(column.name, [*names, None], column.levels.codes, unit, _position)


def ordered(
    title: str,
    names: Sequence[str | None],
    codes: Any,
    unit: str | None = None,
    key: Callable[[str], Any] | None = None,
) -> Groups:
    """From each code's name, where several codes may share one and None is no value."""
    distinct = sorted({name for name in names if name is not None}, key=key or _position)
    places = {name: place for place, name in enumerate(distinct)}
    lookup = np.array([-1 if name is None else places[name] for name in names], np.int16)
    return Groups(title, tuple(distinct), lookup.take(codes), unit)


def _position(name: str) -> list[Any]:
    """Months by the calendar, and "week 9" before "week 10"."""
    if name.lower() in _MONTHS:
        return ["", _MONTHS[name.lower()]]
    if re.fullmatch(r"-?\d+(\.\d+)?", name):
        return ["", float(name)]
    parts = re.split(r"(\d+)", name.casefold())
    return [int(part) if at % 2 else part for at, part in enumerate(parts)]


def _calendar_periods(title: str, days: list[date | None], codes: Any) -> Groups:
    known = {day for day in days if day}
    span, months = (max(known) - min(known)).days, {(day.year, day.month) for day in known}
    name: Callable[[date], str]
    if len(months) > MOST_PERIODS:
        unit, name = "year", lambda day: f"{day.year:04}"
    elif span > 45 or (len(months) == len(known) and (span >= 28 or min(known).day == 1)):
        unit, name = "month", lambda day: day.isoformat()[:7]
    elif span > 14:
        unit, name = "week", lambda day: f"{day:%G-W%V}"
    else:
        unit, name = "day", date.isoformat
    return ordered(title, [name(day) if day else None for day in days], codes, unit)


def _days(column: Column, order: str | None) -> tuple[list[date | None], Any] | None:
    """The distinct days, and each row's place among them."""
    peek = [re.sub(_TIME, "", text) for text in column.peek if not _is_gap(text)]
    if all(_is_plain_number(text) for text in peek):
        return _numbered_days(column) if peek else None
    patterns = _PLAIN + [each for name in DATE_ORDERS for each in _BY_ORDER[name]]
    some = [_words(text) for text in peek[:: len(peek) // 20 + 1]]
    if 2 * sum(_day(text, patterns) is not None for text in some) <= len(some):
        return None
    texts, codes = _without_time(column)
    words = list(map(_words, texts))
    # Where points stand between the numbers, the day comes first.
    dotted = any(re.match(r"\s*\d\d?\.\d", text) for text in texts)
    orders = [order] if order else DATE_ORDERS[: 1 if dotted else 2]
    readings = [[_day(text, _PLAIN + _BY_ORDER[name]) for text in words] for name in orders]
    fewest = min(days.count(None) for days in readings)
    days, *others = (days for days in readings if days.count(None) == fewest)
    unread = np.array([day is None and not _is_gap(t) for day, t in zip(days, texts, strict=True)])
    if unread.any():
        raise InputError(
            f"{column.describe(int(unread[codes].argmax()))}, which is not a date like the others. "
            "Correct the cell, or empty it."
        )
    if others and others[0] != days:
        differs = np.array([a != b for a, b in zip(days, others[0], strict=True)])
        cell = column.describe(int(differs[codes].argmax()))
        raise Question("dates", f"{cell}. Is that day-first or month-first?", DATE_ORDERS)
    return days, codes


def _without_time(column: Column) -> tuple[list[str], Any]:
    """A day is the one written, whatever the time zone."""
    cells = column.cells
    if any(":" in text for text in column.peek):
        is_iso = all(re.match(r"\d{4}-\d\d-\d\d", text) for text in column.peek)
        cut = pc.binary_slice(cells.cast(pa.binary()), 0, 10) if is_iso else None
        is_whole = cut is not None and all(
            re.fullmatch(rb"\d{4}-\d\d-\d\d|[a-zA-Z/]{0,4}", day)
            for day in cut.unique().to_pylist()
        )
        cells = (
            cut.cast(pa.string())
            if cut and is_whole
            else pc.replace_substring_regex(cells, _TIME, "")
        )
    chunks = cells.dictionary_encode().chunks
    return chunks[-1].dictionary.to_pylist(), to_numpy((c.indices for c in chunks), np.int32)


def _numbered_days(column: Column) -> tuple[list[date | None], Any] | None:
    """20260131 and 202601; and under a date's name, a spreadsheet's days or Unix time."""
    values = column.numbers()
    known = values[np.isfinite(values)]
    low, high = known.min(), known.max()
    dated = has_word(column.name, DATE_WORDS | {"time", "ts", "created"})
    read: Callable[[int], date | None]
    if low > 19e6 and high < 21e6:
        read = lambda n: _day(f"{n // 10_000} {n // 100 % 100} {n % 100}", ["%Y %m %d"])  # noqa: E731
    elif low > 19e4 and high < 21e4:
        read = lambda n: _day(f"{n // 100} {n % 100}", ["%Y %m"])  # noqa: E731
    elif dated and low > 20_000 and high < 80_000:
        read = lambda n: _SPREADSHEET_EPOCH + timedelta(n)  # noqa: E731
    elif dated and (ticks := [t for t in (1, 1e3, 1e6, 1e9) if 3e8 < low / t <= high / t < 5e9]):
        values, read = values / ticks[0] / 86_400, lambda n: _EPOCH + timedelta(n)
    else:
        return None
    distinct, codes = np.unique(np.floor(values), return_inverse=True)
    days = [read(int(number)) if np.isfinite(number) else None for number in distinct.tolist()]
    return (days, codes) if days.count(None) == np.count_nonzero(~np.isfinite(distinct)) else None


def _is_plain_number(text: str) -> bool:
    return is_number(plain_spelling(text))


def _is_gap(text: str) -> bool:
    return is_missing(text.strip()) or text.strip() == "NaT"


def _words(text: str) -> str:
    parts = re.findall(r"\d+|[^\W\d_]+", _WEEKDAY.sub("", text.strip()))
    suffixes = ("st", "nd", "rd", "th")
    return " ".join(p[:3] if p.lower() in _MONTHS else p for p in parts if p not in suffixes)


def _day(words: str, patterns: Sequence[str]) -> date | None:
    with suppress(ValueError):  # the usual form, which is far quicker this way
        return date.fromisoformat(words.replace(" ", "-") if words.count(" ") == 2 else "")
    for pattern in patterns:
        with suppress(ValueError):
            return datetime.strptime(words, pattern).date()
    return None
