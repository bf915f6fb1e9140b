"""Boxes for typed numbers. `st.number_input` drops a comma, and so reads 0,3 as 3."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any, TypeVar

import streamlit as st

from rocviz.core.numbers import exact, parse_number, parse_share
from rocviz.ui.state.settings import Setting
from rocviz.ui.widgets.text import literal

T = TypeVar("T")


def number_box(setting: Setting[T], label: str, wanted: str, **options: Any) -> T:
    """Draw the box, and return the value. Emptying the box goes back to the default.

    It holds a percentage if its label has a percent sign. What the setting cannot parse is refused
    aloud, with the words "Use `wanted`". `options` go to `st.text_input`.
    """
    in_percent = "%" in label

    def changed() -> None:
        if not (typed := st.session_state[key].strip()):
            setting.set(None)
            return
        try:
            number = parse_share(typed, in_percent=True) if in_percent else parse_number(typed)
            setting.set(setting.parse(exact(number)))
        except ValueError:
            refusal = f"{label} cannot be {typed}, and is unchanged. Use {wanted}."
            st.toast(literal(refusal), icon=":material/error:", duration="long")

    value = setting.get()
    shown: Any = setting.given() if setting.explicit else value
    text = "" if shown is None else exact(float(Decimal(str(shown)) * (100 if in_percent else 1)))
    key = setting.widget_showing(text)
    st.text_input(label, key=key, on_change=changed, autocomplete="off", **options)
    return value


def whole_number(low: int, high: int) -> Callable[[str], int]:
    """A setting's `parse`."""

    def parse(text: str) -> int:
        if not (low <= (number := parse_number(text)) <= high and number.is_integer()):
            raise ValueError(text)
        return int(number)

    return parse
