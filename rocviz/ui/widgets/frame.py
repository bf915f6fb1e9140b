"""What every page shares: title, logo and stylesheet."""

import streamlit as st

from rocviz.paths import ASSETS


def draw() -> None:
    logo = (ASSETS / "logo.svg").read_text(encoding="utf-8")
    st.set_page_config(page_title="rocviz", page_icon=logo, layout="wide")
    st.logo(logo, size="large")
    st.html(ASSETS / "style.css")
