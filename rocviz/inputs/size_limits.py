"""How much rocviz agrees to read. An environment variable sets each limit."""

import os
from dataclasses import dataclass

from rocviz.core.errors import InputError

MEGABYTE = 1 << 20


@dataclass(frozen=True)
class Limit:
    variable: str
    default: int
    unit: str
    remedy: str

    @property
    def value(self) -> int:
        text = os.environ.get(self.variable, "").strip()
        if text and not (text.isdecimal() and int(text) > 0):
            raise InputError(f"{self.variable} is {text!r}. Set it to a whole number above 0.")
        return int(text or self.default)

    def check(self, amount: float, subject: str) -> None:
        """Refuse an `amount` past the limit. `subject` starts the message: "The file has"."""
        if amount > self.value:
            raise InputError(
                f"{subject} more than {self.value:,} {self.unit}, which is the limit. "
                f"{self.remedy}, or raise {self.variable} where rocviz runs."
            )


_SAMPLE = "Use a random sample of the rows"

SIZE = Limit("ROCVIZ_MAX_MB", 2_000, "MB", "Remove the columns or rows that are not needed")
ROWS = Limit("ROCVIZ_MAX_ROWS", 50_000_000, "rows", _SAMPLE)
COLUMNS = Limit("ROCVIZ_MAX_COLUMNS", 5_000, "columns", "Remove the columns that are not needed")
MODELS = Limit("ROCVIZ_MAX_MODELS", 1_000, "models", "Choose fewer models")
TRAINING_ROWS = Limit("ROCVIZ_MAX_TRAINING_ROWS", 1_000_000, "rows", _SAMPLE)


def check_size(size: float, subject: str = "The file has") -> None:
    SIZE.check(size / MEGABYTE, subject)


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table before it is built: a small file can describe a vast one."""
    ROWS.check(rows, "The table has")
    COLUMNS.check(columns, "The table has")
    check_size(8 * rows * columns, "In memory, the table would take")
