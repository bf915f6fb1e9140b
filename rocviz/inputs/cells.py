"""What one cell's text means: a gap, a number or a word."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import islice

from rocviz.core import phrases
from rocviz.core.numbers import exact

SURELY_MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "nan", "-nan", "null", "?", ".", "#n/a", "#na", "<na>", "\\n"}
)
MAYBE_MISSING = frozenset({"none", "missing", "nil", "-", "--", "–", "—"})
"""Gaps among numbers, but they can be the name of a class."""
MISSING = SURELY_MISSING | MAYBE_MISSING

GROUP_SPACES = " \u00a0\u202f\u2009'’"
"""Marks between thousands that cannot be mistaken for a decimal mark."""

_NUMBER = re.compile(
    rf"""[-+−]?(
        (\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?
        | \d{{1,3}}([.,{GROUP_SPACES}]\d{{3}})+([.,]\d+)?
        | inf(inity)?
    )\s?%?""",
    re.IGNORECASE | re.VERBOSE,
)

LIMIT_SIGN = r"^[<≤>≥]=?\s*"
"""What a lab writes before a detection limit, as in <0.01."""

UNDETECTED = r"(?i)^(not detected|undetect(ed|able)|b[dq]l|bl[qd]|below (lo[dq]|limit|detection))$"
LIMIT_NAME = r"(?i)[lu]?lo[dq]|m?dl"

_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x1f\x7f-\x9f\u200b\ufeff]")

THOUSANDS = {mark: rf"[-+]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+" for mark in ".,"}
"""Whole numbers with this mark between their thousands. 1,234 could also be a decimal."""


def tidy(text: str) -> str:
    """Without stray spaces, control codes, or the quotes that a space before them leaves."""
    text = " ".join(text.split())
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).strip()
    return text[1:-1].strip() if len(text) > 1 and text[0] == text[-1] == '"' else text


def is_missing(text: str) -> bool:
    return text.casefold() in MISSING


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def is_beyond_limit(text: str) -> bool:
    if re.match(UNDETECTED, text):
        return True
    limit, signs = re.subn(LIMIT_SIGN, "", text)
    return bool(signs) and (is_number(limit) or bool(re.fullmatch(LIMIT_NAME, limit)))


def plain_spelling(text: str) -> str:
    """`text` tidied, and a number written one way only: 1.0, 1,0 and +1 are all 1."""
    text = tidy(text)
    if re.fullmatch(r"[-+−]?\d+([.,]0*|[.,]\d+e[-+]?\d+)?", text, re.IGNORECASE) and len(text) < 26:
        number = float(text.replace(",", ".").replace("−", "-")) + 0.0
        return exact(number) if abs(number) < 1e15 else text
    return text


def decimal_mark_of(text: str) -> str | None:
    """The decimal mark that this number proves its writer to use, if it proves one."""
    text = re.sub(LIMIT_SIGN, "", text)
    marks = re.findall(r"[.,]", text) if is_number(text) else []
    if not marks:
        return None
    if re.fullmatch(THOUSANDS[marks[-1]], text.rstrip("% ")):
        return None if len(marks) == 1 else other_mark(marks[-1])
    return str(marks[-1])


def other_mark(mark: str) -> str:
    return "," if mark == "." else "."


def quoted(text: str) -> str:
    """Users' text in a message: in quotes, with control characters spelt out, and not too long."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listed(texts: Iterable[str], most: int = 12) -> str:
    """Quoted texts as a phrase: "'a', 'b' and 'c'", or "'a', 'b' and 7 more"."""
    remaining = iter(texts)
    shown = [quoted(text) for text in islice(remaining, most)]
    if more := sum(1 for _ in remaining):
        shown.append(f"{more:,} more")
    return phrases.listed(shown)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
