"""The tabs below the first screen. Only the open one is computed."""

from collections.abc import Callable

import streamlit as st

from eyemap_core.records import User
from eyemap_ui.page import refusals
from eyemap_ui.replay import replay
from eyemap_ui.rescue import rescue

from .case import Case
from .controls import against_controls
from .decision import decision
from .history import over_time
from .measures import measures
from .report import report
from .viewer import choose_trial, side_by_side


@st.fragment
def details(user: User, case: Case) -> None:
    measured, key = case.analysis.measured, case.key
    panels: dict[str, Callable[[], object]] = {
        "Decision": lambda: decision(case),
        "Side by side": lambda: side_by_side(measured, key),
        "Replay": lambda: replay(choose_trial(measured, f"analyze.replayed.{key}"), "analyze.replay"),
        "Measures": lambda: measures(measured, key),
        "Against controls": lambda: against_controls(case),
        "Over time": lambda: over_time(case),
        "Repair": lambda: rescue(case.remeasure, key),
        "Report": lambda: report(user, case),
    }
    first = "Side by side" if case.analysis.score.fused is None else "Decision"
    tabs = st.tabs(list(panels), default=first, key=f"analyze.tab.{case.source.key}", on_change="rerun")
    for tab, panel in zip(tabs, panels.values(), strict=True):
        if tab.open:
            with tab, refusals():
                panel()
