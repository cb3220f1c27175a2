"""The stored visit that the Analyze page should show. It travels in the session, so no identifier reaches a URL."""

from dataclasses import dataclass

import streamlit as st

_KEY = "handover.visit"


@dataclass(frozen=True)
class Chosen:
    """Keys in the store. No result means the visit's newest."""

    visit: str
    result: str | None = None


def choose_visit(visit: str, result: str | None = None) -> None:
    st.session_state[_KEY] = Chosen(visit, result)


def chosen_visit() -> Chosen | None:
    return st.session_state.get(_KEY)


def forget_visit() -> None:
    st.session_state.pop(_KEY, None)


def open_in_analyze(visit: str, result: str | None = None) -> None:
    choose_visit(visit, result)
    st.switch_page("pages/analyze.py")
