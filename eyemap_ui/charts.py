"""Plotly figures in a page."""

from collections.abc import Iterator
from contextlib import contextmanager

import plotly.graph_objects as go
import streamlit as st

_FETCHED = "charts.fetched"
_CONFIG = {"displaylogo": False, "modeBarButtonsToRemove": ["select2d", "lasso2d", "autoScale2d"]}


def show_chart(figure: go.Figure, key: str) -> None:
    st.plotly_chart(figure, key=f"chart-{key}", config=_CONFIG)


@contextmanager
def fetching_plotly(wanted: bool) -> Iterator[None]:
    """The browser fetches Plotly at its first chart. A hidden one lets it do so while the page is still worked out."""
    place = st.empty()
    if wanted and not st.session_state.get(_FETCHED):
        st.session_state[_FETCHED] = True
        with place.container(key="hidden-chart"):
            st.html("<style>div:has(> .st-key-hidden-chart) { display: none }</style>")
            st.plotly_chart({"data": [{"type": "bar"}]})
    yield
    place.empty()
