"""Values that live in the address, and so survive Back, a reload and a change of page."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from typing import Any, Generic, TypeVar

import streamlit as st

from rocviz.core.numbers import exact
from rocviz.ui.state.address import current_address

T = TypeVar("T")
_UNSENT, _WIDGET = "unsent widgets", "widget:"


@dataclass(frozen=True)
class Setting(Generic[T]):
    """A query parameter. `parse` raises ValueError for text that cannot be used.

    A default stays out of the address. With `explicit`, one that the visitor sets goes in, and
    `given` tells the two apart. Settings of one name in different scopes are remembered apart.
    """

    name: str
    default: T
    parse: Callable[[str], T]
    _: KW_ONLY
    explicit: bool = False
    scope: str = ""

    def get(self) -> T:
        address = current_address()
        value, text = self.default, address.text(self.name, self._key)
        try:
            value = value if text is None else self.parse(text)
        except ValueError:
            if self.name in address.unchecked:
                st.toast(
                    f"The address has a `{self.name}` that cannot be used. It is left out.",
                    duration="long",
                )
            text = None
        address.put(self.name, self._key, text)
        return value

    def given(self) -> T | None:
        """The value, if the visitor has set it or the address holds it."""
        value = self.get()
        return value if self.name in current_address().query else None

    def last(self) -> T:
        """The value that it last had, whatever the address shows now."""
        text = current_address().carried.get(self._key)
        return self.default if text is None else self.parse(text)

    def set(self, value: T | None) -> None:
        """None goes back to the default."""
        left_out = value is None or (value == self.default and not self.explicit)
        current_address().put(self.name, self._key, None if left_out else _text(value))

    def receive(self, value: object) -> None:
        """Take a value that the browser sent, if it is new and one that the address could hold."""
        with suppress(ValueError):
            if value is None:
                self.set(None)
            elif (parsed := self.parse(_text(value))) != self.get():
                self.set(parsed)

    def widget(self, draw: Callable[..., Any], *arguments: Any, **options: Any) -> T:
        """Draw one of Streamlit's widgets for this setting, and return the value."""
        value = self.get()
        key = self.widget_showing(list(value) if isinstance(value, tuple) else value)
        draw(*arguments, key=key, on_change=lambda: self.receive(st.session_state[key]), **options)
        return value

    def widget_at(
        self, shown: object, draw: Callable[..., Any], *arguments: Any, **options: Any
    ) -> None:
        """Draw a widget that shows what is in force, where that need not be the value."""
        key = self.widget_showing(shown)
        draw(*arguments, key=key, on_change=lambda: self.set(st.session_state[key]), **options)

    def widget_showing(self, shown: object) -> str:
        """The key for this setting's widget, which will then show `shown`.

        Sending it on every run would overwrite what the visitor has entered since the run began.
        """
        key = f"{_WIDGET}{self.name}"
        unsent = st.session_state.setdefault(_UNSENT, set())
        if key in unsent or key not in st.session_state or st.session_state[key] != shown:
            unsent.add(key)
            st.session_state[key] = shown
        return key

    @property
    def _key(self) -> str:
        return f"{self.scope}:{self.name}"


def resend_widgets() -> None:
    """Call on a change of page: the browser builds its widgets anew, though their keys live on."""
    st.session_state[_UNSENT] = {key for key in st.session_state if str(key).startswith(_WIDGET)}


def widgets_sent() -> None:
    """Call when a run has reached its end: one that is cut short may have sent nothing."""
    st.session_state.pop(_UNSENT, None)


def switch(name: str, default: bool = False) -> Setting[bool]:
    return Setting(name, default, lambda text: text.lower() in ("1", "true"))


def one_of(name: str, options: Iterable[T], default: T) -> Setting[T]:
    """For a select box or radio buttons. The options may differ from one run to the next."""
    named = {_text(option): option for option in options}

    def parse(text: str) -> T:
        if text not in named:
            raise ValueError(text)
        return named[text]

    return Setting(name, default, parse)


def some_of(name: str, options: Iterable[T], default: Sequence[T]) -> Setting[tuple[T, ...]]:
    """For a multiselect or pills, whose options have no commas."""
    parse = one_of(name, options, None).parse

    def parse_all(text: str) -> tuple[Any, ...]:
        return tuple(parse(part) for part in text.split(",") if part)

    return Setting(name, tuple(default), parse_all)


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(int(value))
    if type(value) in (list, tuple) and isinstance(value, Iterable):
        return ",".join(map(_text, value))
    return exact(value) if isinstance(value, float) else str(value)
