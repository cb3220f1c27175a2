"""The tabs below the first screen. Only the open one is computed."""

from collections.abc import Callable

import streamlit as st

from eyemap_core.records import User
from eyemap_ui.page import refusals

from .controls import against_controls
from .decision import decision
from .history import over_time
from .measures import measures
from .repair import repair
from .replay import replay
from .report import report
from .shown import Shown
from .viewer import choose_trial, side_by_side


@st.fragment
def details(user: User, shown: Shown) -> None:
    shown.redraw_if_changed()
    measured, key = shown.analysis.measured, shown.key
    panels: dict[str, Callable[[], object]] = {
        "Decision": lambda: decision(shown),
        "Side by side": lambda: side_by_side(measured, key),
        "Replay": lambda: replay(choose_trial(measured, f"analyze.replayed.{key}"), "analyze.replay"),
        "Measures": lambda: measures(measured, key),
        "Against controls": lambda: against_controls(shown),
        "Over time": lambda: over_time(shown),
        "Repair": lambda: repair(shown.remeasure, key),
        "Report": lambda: report(user, shown),
    }
    first = "Side by side" if shown.analysis.score.fused is None else "Decision"
    tabs = st.tabs(list(panels), default=first, key=f"analyze.tab.{shown.source.key}", on_change="rerun")
    for tab, panel in zip(tabs, panels.values(), strict=True):
        if tab.open:
            with tab, refusals():
                panel()
