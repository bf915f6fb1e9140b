"""The pieces that every account is made of: tables of plain text, and ranges of figures."""

from collections.abc import Callable
from dataclasses import dataclass

from rocviz.core.numbers import percent, significant
from rocviz.core.ranges import Span
from rocviz.core.stats.binomial import Interval

NOT_DEFINED = "n/a"


@dataclass(frozen=True)
class Table:
    """`align` has an l or an r for each column. Its last letter holds for any further ones."""

    header: list[str]
    rows: list[list[str]]
    align: str = "lr"

    def is_numeric(self, column: int) -> bool:
        return self.align[min(column, len(self.align) - 1)] == "r"


Block = str | Table


def span(interval: Interval | None, show: Callable[[float], str] = significant) -> str:
    return NOT_DEFINED if interval is None else f"{show(interval[0])} to {show(interval[1])}"


def count(cases: float) -> str:
    """An expected number of cases: whole, unless that would hide a small one."""
    return f"{round(cases):,}" if cases >= 10 else significant(cases, 2)


def share_span(span: Span, digits: int = 3) -> str:
    """An interval of a share. Near 100%, a fixed number of digits would print both ends alike."""
    return " to ".join(span_ends(span, percent, digits))


def span_ends(span: Span, show: Callable[[float, int], str], digits: int = 3) -> list[str]:
    """Both ends, with enough digits to tell them apart."""
    options = ([show(end, more) for end in span] for more in range(digits, 9))
    return next((ends for ends in options if ends[0] != ends[1]), [show(span[0], digits)] * 2)


def ranged(value: float, interval: Interval | None) -> str:
    """A figure with its range, unless it is certain."""
    known = interval is None or interval[0] == interval[1]
    return significant(value) + ("" if known else f" ({span(interval)})")
