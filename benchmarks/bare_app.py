"""A bare Streamlit page with one Plotly chart: the least that a cold start can take."""

import plotly.graph_objects as go
import streamlit as st

st.plotly_chart(go.Figure(go.Scatter(x=[0, 0.2, 1], y=[0, 0.8, 1])))
