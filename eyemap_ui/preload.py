"""Loading Plotly in the browser while the server works out what to draw."""

from pathlib import Path

import streamlit as st

_STATIC = Path(st.__file__).with_name("static")
_HIDDEN = "<style>.stElementContainer:has(#preload) { display: none }</style>"


def preload_plotly() -> None:
    """Streamlit asks for it only at the first chart, and it takes a second to start."""
    scripts = (each.relative_to(_STATIC).as_posix() for each in _STATIC.glob("static/js/PlotlyChart.*.js"))
    imports = "".join(f"import('./{each}');" for each in scripts)
    st.html(f"{_HIDDEN}<script id='preload'>{imports}</script>", unsafe_allow_javascript=True)
