"""The dashboard's pages."""

from importlib.resources import files

import streamlit as st

from eyemap_core.records.shipped import APP

_TITLES = ("Analyze", "Patients", "Cohort", "Train", "Models", "Protocol", "Admin")
_declared = False


def declare_pages() -> st.Page:
    """Draw the logo and the menu, and give the page that the address asks for."""
    global _declared
    _declared = True
    st.logo(files("eyemap_ui").joinpath("logo.svg").read_text("utf-8"), size="large")
    pages = [st.Page(APP.parent / "pages" / f"{title.lower()}.py", title=title) for title in _TITLES]
    return st.navigation(pages, position="top")


def ensure_menu() -> None:
    """On a fresh server a deep link skips app.py, and Streamlit lists the scripts' file names. Start again with it."""
    if not _declared and st.context.url:
        declare_pages()
        st.rerun()
