"""Saving an analysed visit under a new or an existing patient."""

from collections.abc import Mapping

import streamlit as st

from eyemap_core.records import Analysis, User
from eyemap_core.store import Inputs, PatientDetails, StoredVisit, VisitDetails

from .forms import age_and_sex, patient_by_id, visit_fields
from .page import refusals, the_store
from .text import plain


def save_visit(user: User, analysis: Analysis, files: Mapping[str, bytes], inputs: Inputs) -> StoredVisit | None:
    """A button, or word of where the recording is saved. Returns the stored visit if it has exactly these trials."""
    store, visit = the_store(), analysis.measured.visit
    stored = store.visits.holding(visit)
    if stored is None:
        refused = "A demonstration result cannot be saved." if analysis.score.demonstration else None
        if st.button("Save visit", type="primary", icon=":material/save:", disabled=bool(refused), help=refused):
            _ask(user, analysis, files, inputs)
        return None
    owner = plain(store.patients.get(stored.patient).details.pseudonym)
    if not store.visits.is_all_of(stored.key, visit):
        st.caption(f":material/info: Some of these trials are already saved under {owner}, so this cannot be saved.")
        return None
    st.caption(f":material/check: Saved under {owner}")
    return stored


@st.dialog("Save visit", width="medium")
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
            the_store().visits.save(user, owner, details, analysis, files, inputs)
            st.rerun()
