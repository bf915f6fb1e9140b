"""Numbers as people read and type them. `assets/live/format.js` prints them the same way."""

import math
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


def parse_share(text: str) -> float:
    """A share typed as a fraction (0.0017) or as a percentage (0.17%)."""
    number = text.strip().replace(",", ".")
    try:
        if number.endswith("%"):
            return float(Decimal(number[:-1].strip()) / 100)
        return float(number)
    except (ArithmeticError, ValueError):
        raise InputError(
            f"{text!r} is not a share. Write a fraction such as 0.02, or a percentage such as 2%."
        ) from None
