"""What every page starts with."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import streamlit as st

from eyemap_core.records import EyeMapError, Progress, User

from .access import signed_in_user
from .navigation import ensure_menu
from .text import plain

if TYPE_CHECKING:
    from eyemap_core.store import Location, Store


def open_page(title: str) -> User:
    """Set the page up and guard it. Every page calls this itself, because a deep link skips app.py."""
    ensure_menu()
    st.set_page_config(f"{title} · EyeMap", layout="wide")
    st.html("<style>.stMainBlockContainer { padding: 4.2rem 2rem 3rem }</style>")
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


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar that shows each stage in turn, and goes when the block ends."""
    place = st.empty()

    def report(stage: str, done: int, total: int) -> None:
        if done % max(1, total // 100) == 0:
            place.progress(done / max(done, total, 1), f"{stage}: {done:,} of {total:,}")

    try:
        yield report
    finally:
        place.empty()
