"""Choosing, starting, importing and exporting a protocol, and bringing its results up to date."""

from dataclasses import replace
from functools import partial

import streamlit as st

from eyemap_core.records import Geometry, Protocol, User
from eyemap_core.stimuli import LAYOUTS, STANDARD, stimulus_title, trail_protocol
from eyemap_core.store.protocol_archive import exported_protocol, imported_protocol

from ..forms import counted
from ..page import progress_bar, refusals, the_store
from ..text import plain
from .saving import Editing
from .screen import screen_fields

_CHOSEN, _FAILURES = "protocol.chosen", "protocol.failures"


def choose_protocol(user: User) -> Editing | None:
    protocols = the_store().protocols
    current = {version.protocol_key: version for version in protocols.current()}
    editing = None
    with st.container(horizontal=True, vertical_alignment="center"):
        if current:
            keys, chosen = list(current), st.session_state.get(_CHOSEN)
            titles = {key: f"{version.name}, version {version.number}" for key, version in current.items()}
            place = keys.index(chosen) if chosen in keys else 0
            key = st.selectbox("Protocol", keys, place, titles.__getitem__, label_visibility="collapsed", width=380)
            st.session_state[_CHOSEN] = key
            editing = Editing(user, current[key], protocols.load(current[key].key))
            content = partial(exported_protocol, editing.protocol)
            st.download_button("Export", content, "eyemap-protocol.zip", icon=":material/download:", on_click="ignore")
        if st.button("New protocol", icon=":material/add:", type="secondary" if current else "primary"):
            _start(user)
        if st.button("Import", icon=":material/upload:"):
            _import(user)
    return editing


def _add(user: User, protocol: Protocol) -> None:
    st.session_state[_CHOSEN] = the_store().protocols.add(user, protocol).protocol_key
    st.rerun()


@st.dialog("New protocol", width="medium")
def _start(user: User) -> None:
    name = st.text_input("Name", "Trail making", 80)
    typed = screen_fields(Geometry())
    trails = st.multiselect(
        "EyeMap's trails", LAYOUTS, STANDARD, stimulus_title, placeholder="None: I will add my own pictures"
    )
    if st.button("Create", type="primary"):
        with refusals():
            _add(user, replace(trail_protocol(Geometry(**typed), trails), name=name))


@st.dialog("Import a protocol")
def _import(user: User) -> None:
    upload = st.file_uploader("The zip file that Export wrote", type="zip", max_upload_size=200)
    if upload and st.button("Import this protocol", type="primary"):
        with refusals():
            _add(user, imported_protocol(upload.getvalue()))


def out_of_date_notice(editing: Editing) -> None:
    store, key = the_store(), editing.version.protocol_key
    for failure in st.session_state.pop(_FAILURES, []):
        st.error(plain(failure))
    if visits := store.results.out_of_date(key):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(f"Out of date: the results of {counted(len(visits), 'visit')} are from an earlier version.")
            again = st.button("Analyse them again", type="primary")
        if again:
            with progress_bar() as progress:
                st.session_state[_FAILURES] = store.analyse_again(editing.user, editing.version, progress)
            st.rerun()
    models = [model for model in store.models.all() if model.protocol_key == key and not model.retired]
    if models and all(model.out_of_date for model in models):
        st.warning("This protocol's models are out of date, and score no new visit. Train one on the stored patients.")
