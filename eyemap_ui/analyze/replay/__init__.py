"""A trial replayed in the browser, with no round trip to the server."""

from pathlib import Path

import streamlit as st

from eyemap_core.figures.replay import replay_data
from eyemap_core.records import MeasuredTrial

_SOURCES = {kind: Path(__file__).with_name(f"replay.{kind}").read_text("utf-8") for kind in ("html", "css", "js")}


def replay(trial: MeasuredTrial, key: str) -> None:
    player = st.components.v2.component("replay", html=_SOURCES["html"], css=_SOURCES["css"], js=_SOURCES["js"])
    player(data=replay_data(trial), key=key)
