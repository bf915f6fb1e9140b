"""Values that live in the address and survive a change of page."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import streamlit as st

from rocviz.core.numbers import exact

T = TypeVar("T")


@dataclass(frozen=True)
class Setting(Generic[T]):
    """A query parameter. `parse` raises ValueError for text that is then ignored."""

    name: str
    default: T
    parse: Callable[[str], T]

    def get(self) -> T:
        """The value, from the address if that has changed, and written back into it."""
        value: T = st.session_state.get(self._key, self.default)
        text = st.query_params.get(self.name)
        if text is not None and text != self._text(value):
            with suppress(ValueError):
                value = self.parse(text)
        if text == self._text(value):  # tidying a default away would add to the browser's history
            st.session_state[self._key] = value
        else:
            self.set(value)
        return value

    def set(self, value: T) -> None:
        st.session_state[self._key] = value
        if value == self.default:
            st.query_params.pop(self.name, None)
        elif st.query_params.get(self.name) != self._text(value):
            st.query_params[self.name] = self._text(value)

    def receive(self, value: object) -> None:
        """Take a value that the browser sent, checked as one in the address would be."""
        with suppress(ValueError):
            self.set(self.default if value is None else self.parse(self._text(value)))

    def widget(self, draw: Callable[..., Any], *arguments: Any, **options: Any) -> T:
        """Draw one of Streamlit's widgets for this setting, and return the value."""
        key = f"widget:{self.name}"
        st.session_state[key] = value = self.get()
        draw(*arguments, key=key, on_change=lambda: self.receive(st.session_state[key]), **options)
        return value

    @property
    def _key(self) -> str:
        return f"setting:{self.name}"

    @staticmethod
    def _text(value: object) -> str:
        if isinstance(value, bool):
            return str(int(value))
        if isinstance(value, list):
            return ",".join(value)
        return exact(value) if isinstance(value, float) else str(value)


def switch(name: str, default: bool = False) -> Setting[bool]:
    return Setting(name, default, lambda text: text.lower() in ("1", "true"))
