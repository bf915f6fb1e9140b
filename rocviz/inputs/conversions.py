"""How a model's score is got from the user's own columns. A decision record keeps this."""

from dataclasses import dataclass, field, replace
from typing import Literal


@dataclass(frozen=True)
class Field:
    """A column as the file spells it, or one `element`, from 0, of the vector in its cells.

    Where files were joined, `alone` is what the column was called in its own file.
    """

    column: str
    element: int | None = None
    alone: str | None = None

    @property
    def name(self) -> str:
        return self.column if self.element is None else f"{self.column}[{self.element}]"


@dataclass(frozen=True)
class Conversion:
    """One model's score, as a function of a row.

    Attributes
    ----------
    kind : str
        "number" is `value` itself, and "difference" is `value - other`, as for two logits.
        "confidence" is `value` where the predicted class in `other` is a word worth 1, and
        `whole - value` where it is worth 0. "words" is what the word in `value` is worth.
    words : dict
        What each word is worth. Keys are in lower case, with single spaces, and 1.0 is "1".
    percent : bool
        The numbers were written as "35%", which is 0.35.
    below, above : float, optional
        What a cell past a detection limit, such as "<0.01" or ">100", is worth.
    missing : tuple of float
        Codes, such as 999, that stand for no score.
    rows : dict
        In a long table, the value that each of these columns has in the model's own rows.
        An empty value stands for a gap.
    """

    value: Field
    kind: Literal["number", "difference", "confidence", "words"] = "number"
    other: Field | None = None
    words: dict[str, float] = field(default_factory=dict)
    whole: float = 1.0
    percent: bool = False
    below: float | None = None
    above: float | None = None
    missing: tuple[float, ...] = ()
    rows: dict[str, str] = field(default_factory=dict)

    @property
    def fields(self) -> tuple[Field, ...]:
        return (self.value, self.other) if self.other else (self.value,)

    @property
    def is_plain(self) -> bool:
        """Whether the score is just a column's number, as every record of format 1 assumes."""
        whole_cell = replace(self.value, element=None)
        return self == Conversion(whole_cell, percent=self.percent, rows=self.rows)
