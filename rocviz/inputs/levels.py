"""A column of repeated values, such as labels or model names, as codes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocviz.core.lazy import lazy
from rocviz.inputs.cells import SURELY_MISSING, plain_spelling

Codes = NDArray[np.signedinteger[Any]]


@dataclass(frozen=True, eq=False)
class Levels:
    """Distinct values, and for each row the position of its value, or -1 for a gap."""

    values: tuple[str, ...]
    codes: Codes

    @classmethod
    def of(cls, spellings: Sequence[str], codes: Codes) -> "Levels":
        """Merge the spellings that differ only in spaces, letter case or a trailing .0."""
        first_seen: dict[str, tuple[int, str]] = {}
        positions = []
        for text in map(plain_spelling, spellings):
            key = text.casefold()
            gap = key in SURELY_MISSING
            positions.append(-1 if gap else first_seen.setdefault(key, (len(first_seen), text))[0])
        narrowest = np.min_scalar_type(-len(spellings) - 1)
        merged = np.array([*positions, -1], narrowest)[codes]
        return cls(tuple(text for _, text in first_seen.values()), merged)

    @lazy
    def keys(self) -> tuple[str, ...]:
        return tuple(value.casefold() for value in self.values)

    def rows_with(self, keys: Collection[str]) -> NDArray[np.bool_]:
        """Which rows hold one of these values, given in lower case."""
        wanted = [key in keys for key in self.keys]
        if sum(wanted) == 1:
            return np.equal(self.codes, wanted.index(True))
        return np.array([*wanted, False])[self.codes]


def key_of(text: str) -> str:
    """The form in which two spellings of one value are equal."""
    return plain_spelling(text).casefold()
