"""How each database spells names, text and numbers, and what it gets wrong without a word."""

import re
import sqlite3
from contextlib import closing
from dataclasses import dataclass

from rocviz.core.errors import InputError
from rocviz.report.code.keywords import KEYWORDS

_SCALE = 2**62


@dataclass(frozen=True)
class Dialect:
    """The defaults are what is safe in all four databases at once.

    Attributes
    ----------
    double, text : the names of those types in a `CAST`.
    has_nan : NaN can be stored, and counts as greater than any number.
    reads_any_text : text that is no number is cast to one, usually 0, without an error.
    """

    title: str
    quote: str = '"'
    double: str = "DOUBLE PRECISION"
    text: str = "TEXT"
    has_nan: bool = True
    reads_any_text: bool = True

    def name(self, column: str) -> str:
        """Bare if it can be: in double quotes, MySQL reads any name as text."""
        if self is STANDARD and is_bare(column):
            return column
        if self is MYSQL:
            column = column.rstrip(" ")  # no column's name can end in a space there
        return self.quote + column.replace(self.quote, 2 * self.quote) + self.quote

    def string(self, text: str) -> str:
        if self is MYSQL and "\\" in text:  # a setting decides whether it escapes there
            return f"_utf8mb4 X'{text.encode().hex()}'"
        return "'" + text.replace("'", "''") + "'"

    def number(self, value: float) -> str:
        """With an exponent, since DuckDB and MySQL read any other number as a decimal."""
        shortest = repr(float(value))
        shortest += "" if "e" in shortest or self in (POSTGRES, SQLITE) else "e0"
        return _exact_in_sqlite(value, shortest) if self in (STANDARD, SQLITE) else shortest


STANDARD = Dialect("Any database")
POSTGRES = Dialect("PostgreSQL", reads_any_text=False)
MYSQL = Dialect("MySQL or MariaDB", "`", "DOUBLE", "CHAR", has_nan=False)
SQLITE = Dialect("SQLite", "`", "REAL", has_nan=False)
DIALECTS = {
    "standard": STANDARD,
    "postgres": POSTGRES,
    "mysql": MYSQL,
    "duckdb": Dialect("DuckDB", double="DOUBLE", reads_any_text=False),
    "sqlite": SQLITE,
}
_ALSO_CALLED = {"postgresql": "postgres", "mariadb": "mysql"}


def dialect_named(name: str | None) -> Dialect:
    key = "standard" if name is None else str(name).lower()
    if dialect := DIALECTS.get(_ALSO_CALLED.get(key, key)):
        return dialect
    raise InputError(f"There is no SQL dialect {name!r}. Use one of: {', '.join(DIALECTS)}.")


def is_bare(column: str) -> bool:
    """Capitals need quotes, since PostgreSQL turns a bare name into lower case."""
    return bool(re.fullmatch(r"[a-z][a-z0-9_]*", column)) and column not in KEYWORDS


def _exact_in_sqlite(value: float, shortest: str) -> str:
    """The shortest spelling that SQLite reads exactly: it misreads some numbers by one bit."""
    with closing(sqlite3.connect(":memory:")) as database:
        for text in (shortest, f"{value:.17e}"):
            if database.execute(f"SELECT {text}").fetchone()[0] == value:
                return text
    # Powers of two scale a float exactly, and a whole number below 2**53 is always read exactly.
    whole, divisor = value.as_integer_ratio()
    operator, scale = ("/", divisor) if divisor > 1 else ("*", whole & -whole)
    text = f"CAST({whole if divisor > 1 else whole // scale} AS DOUBLE PRECISION)"
    while scale > 1:
        text += f" {operator} {min(scale, _SCALE)}"
        scale //= _SCALE
    return f"({text})"
