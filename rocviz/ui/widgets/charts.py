"""Showing a Plotly figure that does not move with a drag."""

from typing import Any, Literal

import plotly.graph_objects as go
import streamlit as st


def show(
    figure: go.Figure, *, name: str, image: Literal["png", "svg"] = "png", **options: Any
) -> Any:
    """Draw `figure`; its camera button saves `name`. `options` go to `st.plotly_chart`."""
    config = {
        "displaylogo": False,
        "showSendToCloud": False,
        "modeBarButtonsToRemove": ["lasso2d", "select2d", "autoScale2d", "zoomIn2d", "zoomOut2d"],
        "toImageButtonOptions": {"format": image, "filename": name, "scale": 2},
    }
    options.setdefault("key", f"chart:{name}")
    return st.plotly_chart(figure, theme=None, config=config, **options)
