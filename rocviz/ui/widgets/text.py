"""Users' text on a page. Most of Streamlit reads Markdown, links and images included."""

import re

import streamlit as st

from rocviz.core.errors import InputError

_JOINER = "\u2060"


def literal(text: str) -> str:
    """Markdown that shows `text` as it is.

    Backslashes alone leave addresses as links and `:name:` as emoji, so an invisible joiner
    breaks those up too.
    """
    unlinked = re.sub(
        r"(?<=[:@])(?=\S)|(?<=www)(?=\.)|(?<=[-<>])(?=[-=>])", _JOINER, text, flags=re.I
    )
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(unlinked.split()))


def show_error(error: InputError) -> None:
    st.error(literal(str(error)), icon=":material/error:")
