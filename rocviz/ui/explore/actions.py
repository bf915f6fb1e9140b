"""What a click in the live view asks of the dashboard, beyond moving a control."""

from typing import Any

import streamlit as st

from rocviz.core.rules.threshold import ThresholdRule
from rocviz.ui.explore.examples import show_example
from rocviz.ui.state.yours import AS_THE_RULE, TODAYS

_TURNING = "turning to"


def act(action: dict[str, Any], yours: ThresholdRule | None, *, uploaded: bool) -> None:
    """Call from a widget's callback, and then `turn_page` from the page."""
    match action:
        case {"example": str(name)}:
            show_example(name)
        case {"lesson": int(number)}:
            st.session_state[_TURNING] = ("learn", {"lesson": str(number)})
        case {"decide": taken}:
            AS_THE_RULE.set(taken == "rule")
            if yours and taken == "current":
                TODAYS.set(yours.model, yours.threshold, private=uploaded)
            st.session_state[_TURNING] = ("decide", {})


def turn_page() -> None:
    if turning := st.session_state.pop(_TURNING, None):
        st.switch_page(f"pages/{turning[0]}.py", query_params=turning[1])
