"""Showing a Plotly figure that does not move with a drag."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st


def show(figure: go.Figure, *, name: str, camera: bool = True, **options: Any) -> Any:
    """Draw `figure`; its camera button saves `name`. `options` go to `st.plotly_chart`."""
    unwanted = ["lasso2d", "select2d", "autoScale2d", "zoomIn2d", "zoomOut2d"]
    config = {
        "displaylogo": False,
        "showSendToCloud": False,
        "modeBarButtonsToRemove": unwanted if camera else [*unwanted, "toImage"],
        "toImageButtonOptions": {"format": "png", "filename": name, "scale": 2},
    }
    options.setdefault("key", f"chart:{name}")
    return st.plotly_chart(figure, theme=None, config=config, **options)
