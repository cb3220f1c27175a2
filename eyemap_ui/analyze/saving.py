"""Saving an upload under a new or an existing patient, or a further result of a saved visit."""

import streamlit as st

from eyemap_core.records import User, Visit
from eyemap_core.store import PatientDetails, StoredVisit, VisitDetails
from eyemap_ui.forms import age_and_sex, patient_by_id, visit_fields
from eyemap_ui.handover import choose_visit
from eyemap_ui.page import refusals, the_store
from eyemap_ui.text import plain

from .report import carry_comment
from .shown import Shown

_SAVED = "analyze.saved"


def save_button(user: User, shown: Shown) -> None:
    if shown.stored is None:
        if saved := _save_upload(user, shown):
            carry_comment(shown.source.key, saved.key)
            choose_visit(saved.key)
            st.rerun()
    elif shown.choices.stimuli:
        st.badge("Not as saved", color="orange", help="A saved visit keeps the trials that it was saved with.")
    elif not shown.differs_from_saved:
        st.badge("Saved", color="green", icon=":material/check:")
    elif _offer("Save this result", shown):
        the_store().results.add(user, shown.stored.stored.key, shown.analysis, shown.inputs)
        choose_visit(shown.stored.stored.key)
        st.rerun()


def _offer(label: str, shown: Shown) -> bool:
    refused = "A demonstration result cannot be saved." if shown.analysis.score.demonstration else None
    return st.button(label, type="primary", icon=":material/save:", disabled=bool(refused), help=refused)


def _save_upload(user: User, shown: Shown) -> StoredVisit | None:
    """Returns its visit once saved, or when the user asks for the copy saved before."""
    store, visit = the_store(), shown.analysis.measured.visit
    stored = store.visits.holding(visit)
    if stored is None:
        if _offer("Save visit", shown):
            _ask(user, shown)
        return None
    owner = plain(store.patients.get(stored.patient).details.pseudonym)
    part = "Already" if store.visits.is_all_of(stored.key, visit) else "Partly"
    just_saved = st.session_state.pop(_SAVED, None) == stored.key
    return stored if just_saved or st.button(f"{part} saved under {owner}: open it", icon=":material/info:") else None


def _suggested_id(visit: Visit) -> str:
    """A word alone is a person's name, or a file's such as "gaze", under which every patient would be filed as one."""
    return visit.participant if visit.simulated or any(map(str.isdigit, visit.participant)) else ""


@st.dialog("Save visit", width="medium", on_dismiss="rerun")
def _ask(user: User, shown: Shown) -> None:
    visit = shown.analysis.measured.visit
    if visit.simulated:
        st.caption("This recording is simulated, so it is filed apart from real patients.")
    pseudonym, patient = patient_by_id("Patient id", visit.simulated, _suggested_id(visit))
    age, sex = (None, "") if patient else age_and_sex("Age at this visit")
    details = visit_fields(VisitDetails(visit.date, visit.medication))
    if st.button("Save", type="primary"):
        with refusals(), st.spinner("Saving…"):
            owner = patient.key if patient else PatientDetails(pseudonym, age, sex=sex)
            saved = the_store().visits.save(user, owner, details, shown.analysis, shown.files, shown.inputs)
            st.session_state[_SAVED] = saved.key
            st.rerun()
