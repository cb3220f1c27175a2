"""The three ways to open a cohort."""

from pathlib import PurePosixPath

import streamlit as st

from eyemap_core.records.shipped import SAMPLE_COHORT
from eyemap_core.reports.study import template_sheet
from eyemap_core.store.entries import CONTROL
from eyemap_ui.page import the_store
from eyemap_ui.uploads import taken

from .draft import Draft, StoredPatients, set_draft

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def choose_source() -> None:
    st.subheader("Open a cohort", anchor=False)
    st.markdown(
        "A cohort is a group of patients and a group of controls. Compare them here, then train a model on them."
    )
    own, others = st.columns([3, 2], gap="medium")
    with own.container(border=True):
        _own_files()
    with others.container(border=True):
        _stored_patients()
    with others.container(border=True):
        st.markdown("**Simulated cohort**  \nForty simulated people, to see how everything works.")
        st.button("Try the simulated cohort", on_click=set_draft, args=(Draft("Simulated cohort", SAMPLE_COHORT),))


def template_button(ids: list[str]) -> None:
    st.download_button(
        "Label sheet with these ids" if ids else "Template label sheet",
        lambda: template_sheet(ids),
        "participants.xlsx",
        XLSX,
        icon=":material/download:",
        type="tertiary",
        on_click="ignore",
    )


def _own_files() -> None:
    st.markdown(
        "**Your own files**  \nThe tracker's exports, and a label sheet (Excel or CSV) with each person's id and "
        "diagnosis. Add the pictures that were shown, if you have them. Nothing is kept until you file the cohort."
    )
    uploads = [
        *st.file_uploader("Files, or a zip of them", accept_multiple_files=True, key="cohort.files"),
        *st.file_uploader("Or a whole folder", accept_multiple_files="directory", key="cohort.folder"),
    ]
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        if st.button("Open these files", type="primary", disabled=not uploads):
            files = taken(uploads)
            tops = {PurePosixPath(name.partition("/")[0]).stem for name in files}
            set_draft(Draft(tops.pop() if len(tops) == 1 else "Uploaded cohort", files))
            st.rerun()
        template_button([])


def _stored_patients() -> None:
    store = the_store()
    choices = {
        StoredPatients(version.key, case, version.simulated): f"{case} and controls, {version.name}"
        + " (simulated)" * version.simulated
        for version in store.protocols.current()
        for case in store.patients.groups(version.simulated)
        if case != CONTROL
    }
    st.markdown("**Stored patients**")
    if not choices:
        st.caption("None has a diagnosis yet. Save visits on the Analyze page and label them, or file a cohort here.")
        return
    chosen = st.selectbox("Groups and protocol", choices, format_func=choices.__getitem__)
    st.button("Use the stored patients", on_click=set_draft, args=(Draft(choices[chosen], chosen),))
