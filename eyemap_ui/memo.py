"""Slow results, kept for one browser tab only."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

T = TypeVar("T")


def remembered(slot: str, key: object, compute: Callable[[], T]) -> T:
    """`compute()`, done again only when `key` changes. A slot holds one value, so memory stays bounded."""
    name = f"memo.{slot}"
    if name not in st.session_state or st.session_state[name][0] != key:
        st.session_state.pop(name, None)
        st.session_state[name] = (key, compute())
    return st.session_state[name][1]


def forget_remembered(prefix: str = "") -> None:
    """Empty the slots whose names start so."""
    for name in [name for name in map(str, st.session_state) if name.startswith(f"memo.{prefix}")]:
        del st.session_state[name]
