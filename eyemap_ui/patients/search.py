"""Finding a patient."""

import math

import streamlit as st

from eyemap_core.records import counted
from eyemap_core.store import Patient
from eyemap_ui.page import the_store
from eyemap_ui.text import plain

CHOSEN = "patients.chosen"
_PER_PAGE = 10


def choose_patient() -> Patient | None:
    """A search box over one page of patients. The choice is kept by key, so it cannot slip to another row."""
    patients = the_store().patients
    text = st.text_input(
        "Search", type="search", placeholder="Search by id", live=True, label_visibility="collapsed", max_chars=80
    )
    simulated = False
    if patients.count(simulated=True):
        default = "Real" if patients.count() else "Simulated"
        kind = st.segmented_control(
            "Kind", ["Real", "Simulated"], default=default, required=True, label_visibility="collapsed", width="stretch"
        )
        simulated = kind == "Simulated"
    total = patients.count(text, simulated)
    st.caption(counted(total, "simulated patient" if simulated else "patient") + (" found" if text else ""))
    st.html("<style>.st-key-patient-rows button > div { justify-content: left }</style>")
    rows = st.container(gap="xxsmall", key="patient-rows")
    pages = math.ceil(total / _PER_PAGE)
    page = st.pagination(pages, max_visible_pages=5, key=f"patients.page.{simulated}.{text}") if pages > 1 else 1
    chosen = st.session_state.get(CHOSEN, "")
    for listed in patients.search(text, simulated, _PER_PAGE, (page - 1) * _PER_PAGE):
        patient = listed.patient
        about = [patient.group, counted(listed.visits, "visit"), listed.last_visit]
        rows.button(
            f"**{plain(patient.details.pseudonym)}** · {' · '.join(plain(each) for each in about if each)}",
            key=f"patients.row.{patient.key}",
            type="primary" if patient.key == chosen else "secondary",
            width="stretch",
            on_click=st.session_state.update,
            args=({CHOSEN: patient.key},),
        )
    return patients.get(chosen) if patients.pseudonyms([chosen]) else None
