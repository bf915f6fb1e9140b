"""Numbers as people read and type them. `assets/live/format.js` prints them the same way."""

import math
import re
from decimal import ROUND_HALF_UP, Context, Decimal

from rocviz.core.errors import InputError


def significant(value: float, digits: int = 3) -> str:
    """`value` to `digits` significant digits, or to the unit from 1,000 on. Only 0 prints as 0."""
    if value == 0:
        return "0"
    exact = Decimal(value)
    whole_digits = exact.adjusted() + 1 if abs(value) < 1e15 else 0
    rounded = Context(max(digits, whole_digits), ROUND_HALF_UP).normalize(exact)
    return f"{rounded:,f}" if 1e-7 <= abs(value) < 1e15 else f"{rounded:e}"


def percent(share: float, digits: int = 2) -> str:
    """A share as a percentage, with as many digits as keep it off 0% and 100%."""
    while share < 1 and digits < 15 and significant(100 * share, digits) == "100":
        digits += 1
    return f"{significant(100 * share, digits)}%"


def one_in(share: float) -> str:
    """A share as odds that people can picture: "1 in 588", or "3 in 4"."""
    if share > 0.5:
        out_of = 1 / (1 - share)
        whole = math.floor(out_of + 0.5)
        if out_of >= 10 or abs(out_of - whole) < 0.01:
            return f"{whole - 1:,} in {whole:,}"
        return f"{math.floor(100 * share + 0.5)} in 100"
    return f"1 in {significant(1 / share, 2)}"


def exact(value: float) -> str:
    """The shortest text that reads back as `value`: a threshold is never rounded for show."""
    return repr(float(value)).removesuffix(".0")


def parse_number(text: str) -> float:
    """A typed number. Commas that group thousands do so (1,500); any other is a decimal (1,5)."""
    try:
        return float(_decimal(text))
    except (ArithmeticError, ValueError):
        raise InputError(f"{text!r} is not a number. Write one such as 5, 0.25 or 1,000.") from None


def parse_numbers(text: str) -> tuple[float, ...]:
    """A typed list. A comma parts numbers, except where it makes one: "1, 5" is two, "1,5" one."""
    numbers: list[float] = []
    for word in filter(None, re.split(r",?(?:[\s;]+|$)", text)):
        try:
            numbers.append(parse_number(word))
        except InputError:
            numbers.extend(map(parse_number, word.split(",")))
    return tuple(numbers)


def parse_share(text: str, *, in_percent: bool = False) -> float:
    """A share typed as a fraction (0.0017), a percentage (0.17%) or a count (1 in 588).

    `in_percent` is for a box whose label supplies the percent sign.
    """
    number = text.strip()
    try:
        if len(counts := re.split(r" in |/", number, flags=re.I)) == 2:
            return float(_decimal(counts[0]) / _decimal(counts[1]))
        if in_percent or number.endswith("%"):
            return float(_decimal(number.removesuffix("%")) / 100)
        return float(_decimal(number))
    except (ArithmeticError, ValueError):
        raise InputError(
            f"{text!r} is not a share. Write a fraction such as 0.02, or a percentage such as 2%."
        ) from None


def _decimal(text: str) -> Decimal:
    number = text.strip().replace("\N{MINUS SIGN}", "-")
    grouped = re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", number)
    return Decimal(number.replace(",", "" if grouped else "."))
