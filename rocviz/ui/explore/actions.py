"""What a click in the live view asks of the dashboard, beyond moving a control."""

from typing import Any

import streamlit as st

from rocviz.learning.models import MODELS
from rocviz.ui.explore.examples import show_example
from rocviz.ui.sidebar.source_panel import CHOSEN_MODELS
from rocviz.ui.state.source import Source
from rocviz.ui.state.yours import AS_THE_RULE, TODAYS, YOURS

_TURNING = "turning to"


def act(action: dict[str, Any], source: Source, *, uploaded: bool) -> None:
    """Call from a widget's callback, and then `turn_page` from the page."""
    match action:
        case {"example": str(name)}:
            show_example(name)
        case {"drop": str(title)} if source.fits:
            CHOSEN_MODELS.set([name for name in CHOSEN_MODELS.get() if MODELS[name].title != title])
        case {"drop": str(model)}:
            from rocviz.ui.upload.state import change_upload

            change_upload(lambda upload: upload.without(model))
        case {"restore": True}:
            from rocviz.ui.upload.state import Upload, change_upload

            change_upload(Upload.with_all_models)
        case {"lesson": int(number)}:
            st.session_state[_TURNING] = ("learn", {"lesson": str(number)})
        case {"decide": taken}:
            AS_THE_RULE.set(taken == "rule")
            yours = YOURS.get(source.validation, private=uploaded)
            if yours and taken == "current":
                TODAYS.set(yours.model, yours.threshold, private=uploaded)
            st.session_state[_TURNING] = ("decide", {})


def turn_page() -> None:
    if turning := st.session_state.pop(_TURNING, None):
        st.switch_page(f"pages/{turning[0]}.py", query_params=turning[1])
