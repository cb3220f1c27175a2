"""Plotly figures in a page."""

# Plotly uses pandas as soon as any thread has begun to import it, so every thread waits here for that to end.
import pandas  # noqa: F401
import plotly.graph_objects as go
import streamlit as st

_CONFIG = {"displaylogo": False, "modeBarButtonsToRemove": ["select2d", "lasso2d", "autoScale2d"]}


def show_chart(figure: go.Figure, key: str) -> None:
    st.plotly_chart(figure, key=f"chart-{key}", config=_CONFIG)
