"""What only the user can settle."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from rocviz.core.errors import InputError


class Question(InputError):
    """An ambiguity. The page offers the `options`; the command and the library say how to answer.

    `field` names the choice that settles it, such as "positive". An empty option means "none".
    `answers` has the choice's value for each option, where that is not the option itself.
    """

    def __init__(
        self,
        field: str,
        text: str,
        options: Sequence[str],
        answers: Mapping[str, tuple[str, ...]] | None = None,
    ) -> None:
        super().__init__(text)
        self.field = field
        self.options = tuple(options)
        self.answers = answers or {}


@contextmanager
def in_test_file() -> Iterator[None]:
    """Say that a fault lies in the second file. Of its questions, only the decimal mark is open."""
    try:
        yield
    except InputError as error:
        message = f"In the test file: {error}"
        if not isinstance(error, Question):
            raise InputError(message) from None
        if error.field == "decimal":
            raise Question(error.field, message, error.options) from None
        cause = message.rpartition(". ")[0]
        raise InputError(f"{cause}. Write it as the first file is written.") from None


@contextmanager
def in_file(name: str) -> Iterator[None]:
    """Say which of several files cannot be read."""
    try:
        yield
    except InputError as error:
        raise InputError(f"In {name!r}: {error}") from None
