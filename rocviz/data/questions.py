"""What only the user can settle."""

from collections.abc import Sequence

from rocviz.core.errors import InputError


class Question(InputError):
    """An ambiguity. The page offers the `options`; the command and the library say how to answer.

    `field` names the choice that settles it, such as "positive". An empty option means "none".
    """

    def __init__(self, field: str, text: str, options: Sequence[str]) -> None:
        super().__init__(text)
        self.field = field
        self.options = tuple(options)
