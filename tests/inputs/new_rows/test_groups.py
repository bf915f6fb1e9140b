from datetime import UTC, date, datetime, timedelta

import numpy as np
import pandas as pd
import pytest

from rocviz.core.errors import InputError
from rocviz.inputs.new_rows.columns import column_of
from rocviz.inputs.new_rows.groups import groups_of
from rocviz.inputs.questions import Question

DAYS = [datetime(2026, 3, 25, 23, 30), datetime(2025, 12, 1, 0, 5), datetime(2026, 3, 2, 9, 0)]
MONTHS = ["2026-03", "2025-12", "2026-03"]


def names_of(values, name="date", **options):
    groups = groups_of(column_of(values, name), **options)
    return [groups.names[code] if code >= 0 else None for code in groups.codes], groups


@pytest.mark.parametrize(
    "pattern",
    [
        *("%Y-%m-%d", "%Y-%m-%dT%H:%M:%S+02:00", "%Y/%m/%d", "%Y%m%d", "%Y%m", "%Y-%m", "%m/%Y"),
        *("%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y %H:%M", "%m/%d/%Y %I:%M %p", " %d-%b-%y "),
        *("%d %B %Y", "%a, %b %d, %Y", "%b-%y", "%B %Y"),
    ],
)
def test_dates_are_read_however_they_are_written(pattern):
    names, groups = names_of([day.strftime(pattern) for day in DAYS] + [""])
    assert names == [*MONTHS, None] and groups.names == ("2025-12", "2026-03")


@pytest.mark.parametrize(
    "values",
    [
        DAYS,
        pd.Series(DAYS),
        pd.Series(DAYS).dt.tz_localize("Asia/Tokyo"),
        pd.Series(DAYS).dt.to_period("M"),
        [day.replace(tzinfo=UTC).timestamp() * 1000 for day in DAYS],
        [(day - datetime(1899, 12, 30)) / timedelta(1) for day in DAYS],
    ],
)
def test_dates_of_any_type(values):
    assert names_of(values)[0] == MONTHS


@pytest.mark.parametrize(
    ("days", "unit", "first"),
    [
        (7, "day", "2026-01-05"),
        (30, "week", "2026-W02"),
        (56, "month", "2026-01"),
        (5000, "year", "2026"),
    ],
)
def test_the_period_suits_the_span(days, unit, first):
    _, groups = names_of([date(2026, 1, 5) + timedelta(n) for n in range(days)])
    assert (groups.unit, groups.names[0]) == (unit, first)


def test_a_date_that_could_be_either_is_asked_about_and_a_stray_one_refused():
    either = ["01/02/2026", "01/06/2026"]
    with pytest.raises(Question, match="Row 1"):
        names_of(either)
    assert names_of(either, dates="day-first")[0] == ["2026-02", "2026-06"]
    assert names_of(either, dates="month-first")[0] == ["2026-01-02", "2026-01-06"]
    with pytest.raises(InputError, match=r"Row 3.*not a date"):
        names_of(["2026-01-01", "2026-02-01", "2026-02-30"])


@pytest.mark.parametrize(
    ("name", "values", "unit", "order"),
    [
        ("week", [10, 9], "week", ("9", "10")),
        ("when", ["Oct", "feb"], "month", ("feb", "Oct")),
        ("when", ["2026Q1", "2025Q4"], "quarter", ("2025Q4", "2026Q1")),
        ("children", [10, 9], None, ("9", "10")),
        ("age", ["10-19", "20-29", "5-9"], None, ("5-9", "10-19", "20-29")),
        ("sex", ["M", "f ", "m"], None, ("f", "M")),
    ],
)
def test_what_is_a_period_and_in_what_order(name, values, unit, order):
    _, groups = names_of(values, name)
    assert (groups.unit, groups.names) == (unit, order)


def test_numbers_go_by_fifths_and_ids_are_refused():
    names, groups = names_of([*range(1, 101), np.nan], "age")
    assert groups.names == ("1 to 20", "21 to 40", "41 to 60", "61 to 80", "81 to 100")
    assert names[19:21] == ["1 to 20", "21 to 40"] and names[-1] is None
    with pytest.raises(InputError, match="300 different values"):
        names_of([f"c{n}" for n in range(300)], "customer")
