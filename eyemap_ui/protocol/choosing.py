"""Choosing, starting, importing and exporting a protocol, and bringing its results up to date."""

from dataclasses import replace
from functools import partial

import streamlit as st

from eyemap_core.records import Geometry, Protocol, User, counted
from eyemap_core.stimuli import LAYOUTS, STANDARD, stimulus_title, trail_protocol
from eyemap_core.store.protocol_archive import exported_protocol, imported_protocol
from eyemap_ui.page import refusals, the_store
from eyemap_ui.screen import screen_fields, whole_geometry
from eyemap_ui.text import plain
from eyemap_ui.work import Task

from .saving import Editing

_CHOSEN, _ADDED = "protocol.chosen", "protocol.added"
_ANALYSIS = Task("Analysing")


def choose_protocol(user: User) -> Editing | None:
    protocols = the_store().protocols
    current = {version.protocol_key: version for version in protocols.current()}
    editing = None
    with st.container(horizontal=True, vertical_alignment="center"):
        if current:
            chosen = st.session_state.pop(_ADDED, None) or st.session_state.get(_CHOSEN)
            # Setting it afresh also shows the new name of a protocol that was just renamed.
            st.session_state[_CHOSEN] = chosen if chosen in current else next(iter(current))
            names = {key: version.name for key, version in current.items()}
            key = st.selectbox(
                "Protocol", names, 0, names.__getitem__, _CHOSEN, label_visibility="collapsed", width=380
            )
            st.text(f"Version {current[key].number}")
            editing = Editing(user, current[key], protocols.load(current[key].key))
            content = partial(exported_protocol, editing.protocol)
            st.download_button("Export", content, "eyemap-protocol.zip", icon=":material/download:", on_click="ignore")
        if st.button("New protocol", icon=":material/add:", type="secondary" if current else "primary"):
            _start(user)
        if st.button("Import", icon=":material/upload:"):
            _import(user)
    return editing


def _add(user: User, protocol: Protocol) -> None:
    st.session_state[_ADDED] = the_store().protocols.add(user, protocol).protocol_key
    st.rerun()


@st.dialog("New protocol", width="medium", on_dismiss="rerun")
def _start(user: User) -> None:
    name = st.text_input("Name", "Trail making", 80)
    typed = screen_fields(Geometry())
    trails = st.multiselect(
        "EyeMap's trails", LAYOUTS, STANDARD, stimulus_title, placeholder="None: I will add my own pictures"
    )
    if st.button("Create", type="primary"):
        with refusals():
            _add(user, replace(trail_protocol(whole_geometry(typed), trails), name=name))


@st.dialog("Import a protocol", on_dismiss="rerun")
def _import(user: User) -> None:
    upload = st.file_uploader("The zip file that Export wrote", type="zip", max_upload_size=200)
    if upload and st.button("Import this protocol", type="primary"):
        with refusals():
            _add(user, imported_protocol(upload.getvalue()))


def out_of_date_notice(editing: Editing) -> None:
    store, key = the_store(), editing.version.protocol_key
    for failure in _ANALYSIS.outcome() or []:
        st.error(plain(failure))
    if visits := store.results.out_of_date(key):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(f"Out of date: the results of {counted(len(visits), 'visit')} are from an earlier version.")
            again = st.button("Analyse them again", type="primary")
        if again:
            _ANALYSIS.begin(partial(store.analyse_again, editing.user, editing.version))
            st.rerun()
    models = [model for model in store.models.all() if model.protocol_key == key and not model.retired]
    if models and all(model.out_of_date for model in models):
        st.warning("This protocol's models are out of date, and score no new visit. Train one on the stored patients.")
