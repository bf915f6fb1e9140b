"""The download behind the live view's "Save as page"."""

from collections.abc import Callable

import streamlit as st


def offer_page(make: Callable[[], str], file_name: str) -> None:
    """A hidden button, which `saveButton` in share.js presses. Only then is the page made."""
    st.download_button(file_name, make, file_name, "text/html", key="save-page", on_click="ignore")
