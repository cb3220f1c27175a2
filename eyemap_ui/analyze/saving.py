"""Saving an analysed visit under a new or an existing patient."""

from collections.abc import Mapping

import streamlit as st

from eyemap_core.records import Analysis, User
from eyemap_core.store import Inputs, PatientDetails, StoredVisit, VisitDetails
from eyemap_ui.forms import age_and_sex, patient_by_id, visit_fields
from eyemap_ui.page import refusals, the_store
from eyemap_ui.text import plain

_SAVED = "save_visit.saved"


def save_visit(user: User, analysis: Analysis, files: Mapping[str, bytes], inputs: Inputs) -> StoredVisit | None:
    """A button to save an upload. Returns its visit once saved, or when the user asks for the copy saved before."""
    store, visit = the_store(), analysis.measured.visit
    stored = store.visits.holding(visit)
    if stored is None:
        refused = "A demonstration result cannot be saved." if analysis.score.demonstration else None
        if st.button("Save visit", type="primary", icon=":material/save:", disabled=bool(refused), help=refused):
            _ask(user, analysis, files, inputs)
        return None
    owner = plain(store.patients.get(stored.patient).details.pseudonym)
    part = "Already" if store.visits.is_all_of(stored.key, visit) else "Partly"
    just_saved = st.session_state.pop(_SAVED, None) == stored.key
    return stored if just_saved or st.button(f"{part} saved under {owner}: open it", icon=":material/info:") else None


@st.dialog("Save visit", width="medium", on_dismiss="rerun")
def _ask(user: User, analysis: Analysis, files: Mapping[str, bytes], inputs: Inputs) -> None:
    visit = analysis.measured.visit
    if visit.simulated:
        st.caption("This recording is simulated, so it is filed apart from real patients.")
    pseudonym, patient = patient_by_id("Patient id", visit.simulated, visit.participant)
    age, sex = (None, "") if patient else age_and_sex("Age at this visit")
    details = visit_fields(VisitDetails(visit.date, visit.medication))
    if st.button("Save", type="primary"):
        with refusals():
            owner = patient.key if patient else PatientDetails(pseudonym, age, sex=sex)
            st.session_state[_SAVED] = the_store().visits.save(user, owner, details, analysis, files, inputs).key
            st.rerun()
