"""Streamlit widgets, session state and the live plot."""
