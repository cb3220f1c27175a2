"""What every page starts with."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import streamlit as st
from streamlit import runtime
from streamlit.delta_generator import DeltaGenerator

from eyemap_core.records import EyeMapError, User

from .access import signed_in_user
from .downloads import hold_downloads
from .navigation import ensure_menu
from .text import plain

if TYPE_CHECKING:
    from eyemap_core.store import Location, Store

_STYLE = ".stMainBlockContainer { padding: 4.2rem 2rem 3rem } .stElementContainer:has(#guards) { display: none }"
_GUARDS = Path(__file__).with_name("guards.js").read_text("utf-8")


def open_page(title: str) -> User:
    """Set the page up and guard it. Every page calls this itself, because a deep link skips app.py."""
    ensure_menu()
    st.set_page_config(f"{title} · EyeMap", layout="wide")
    script = f"({_GUARDS})({st.get_option('server.maxUploadSize')})"
    st.html(f"<style>{_STYLE}</style><script id='guards'>{script}</script>", unsafe_allow_javascript=True)
    if runtime.exists():
        hold_downloads(runtime.get_instance().media_file_mgr)
    return signed_in_user()


@contextmanager
def refusals(*, stop: bool = False) -> Iterator[None]:
    """Show a refusal as a message, then go on after the block or, with `stop`, end the page."""
    try:
        yield
    except (EyeMapError, OSError) as error:
        message = str(error) if isinstance(error, EyeMapError) else f"A file could not be used: {error.strerror}."
        st.error(plain(message), icon=":material/error:")
        if stop:
            st.stop()


def place_for(subject: str) -> DeltaGenerator:
    """A container that is emptied at once when its subject changes.

    Streamlit replaces a page piece by piece, so one patient's result would stand for a moment under the next one's
    name. Here two places take turns, and the one that is not in use is blank.
    """
    last, second = st.session_state.get("page.place", (subject, False))
    second ^= subject != last
    st.session_state["page.place"] = subject, second
    with st.container(gap=None):
        return [st.container() if is_second == second else st.empty() for is_second in (False, True)][second]


def the_store() -> "Store":
    """The clinic's store. If it cannot be opened, the page ends with the reason."""
    from eyemap_core.store import Location

    with refusals(stop=True):
        return _opened(Location.configured())


@st.cache_resource(show_spinner="Opening the clinic's records…")
def _opened(location: "Location") -> "Store":
    from eyemap_core.store import open_store

    return open_store(location)


def forget_everything() -> None:
    """After an erasure or a restore, nothing that was worked out before may be shown again."""
    st.cache_data.clear()
    st.cache_resource.clear()
    st.session_state.clear()
