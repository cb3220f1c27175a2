"""One patient: details, label and visits. A dialog keeps the record as it was opened, so no edit overwrites another."""

import datetime as dt
from dataclasses import replace

import streamlit as st

from eyemap_core.records import User
from eyemap_core.store import CONTROL, Patient
from eyemap_ui.forms import age_and_sex, choice, moment, summary
from eyemap_ui.page import refusals, the_store
from eyemap_ui.text import plain

from .erasure import ask_to_erase
from .visits import visit_list

_CLINICAL = {
    "hoehn_yahr": "Hoehn and Yahr stage",
    "updrs_iii": "MDS-UPDRS III",
    "moca": "MoCA",
    "levodopa_mg": "Levodopa equivalent (mg a day)",
}
_MOST = {"hoehn_yahr": 5, "updrs_iii": 132, "moca": 30, "levodopa_mg": 10000}


def patient_record(user: User, patient: Patient) -> None:
    the_store().audit.viewed(user, patient.key)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(plain(patient.details.pseudonym), anchor=False, width="content")
        if patient.simulated:
            st.badge("Simulated", color="violet")
        st.space("stretch")
        if st.button("Edit details", icon=":material/edit:"):
            _edit(user, patient)
        if st.button("Change label", icon=":material/label:"):
            _relabel(user, patient)
        refused = None if user.is_admin else "Only an administrator may erase a patient."
        if st.button("Erase", icon=":material/delete:", disabled=bool(refused), help=refused):
            ask_to_erase(user, patient, the_store().erasure.reach(patient.key))
    clinical = [f"{_CLINICAL.get(name, name)}: {_worded(value)}" for name, value in patient.details.clinical.items()]
    st.text(" · ".join(filter(None, [summary(patient), "" if patient.group else "no label", *clinical])))
    visit_list(user, patient)


def _worded(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:g}"


@st.dialog("Edit details", width="medium", on_dismiss="rerun")
def _edit(user: User, patient: Patient) -> None:
    old = patient.details
    pseudonym = st.text_input("Patient id", old.pseudonym, 80)
    age, sex = age_and_sex(f"Age on {old.age_on}" if old.age_on else "Age today", old.age, old.sex)
    age_on = old.age_on or (None if age == old.age else dt.date.today())
    clinical, columns = {}, st.columns(2)
    for place, name in enumerate({**_CLINICAL, **old.clinical}):
        column, label, value = columns[place % 2], plain(_CLINICAL.get(name, name)), old.clinical.get(name)
        typed: str | float | None
        if isinstance(value, str):
            typed = column.text_input(label, value) or None
        else:
            bounded = name in _MOST and 0 <= (value or 0) <= _MOST[name]
            least, most = (0.0, float(_MOST[name])) if bounded else (None, None)
            typed = column.number_input(label, least, most, None if value is None else float(value), 1.0, "%g")
        if typed is not None:
            clinical[name] = typed
    if st.button("Save", type="primary"):
        with refusals():
            details = replace(old, pseudonym=pseudonym, age=age, age_on=age_on, sex=sex, clinical=clinical)
            the_store().patients.edit(user, patient, details)
            st.rerun()


@st.dialog("Change label", width="medium", on_dismiss="rerun")
def _relabel(user: User, patient: Patient) -> None:
    patients = the_store().patients
    st.caption(
        f"The label is the clinical diagnosis, made without EyeMap's result. {CONTROL} means a healthy control. "
        "For any other condition, type its name, so that it does not count as a control."
    )
    group = choice("Group", (CONTROL, "PD", *patients.groups(patient.simulated)), patient.group)
    basis = st.text_input("Basis", placeholder="Criteria, and who made the diagnosis", max_chars=500)
    if st.button("Save", type="primary"):
        with refusals():
            patients.relabel(user, patient, group, basis)
            st.rerun()
    if history := patients.labels(patient.key):
        st.markdown("**History**")
        lines = ([moment(each.at), each.group or "no label", each.author, each.basis] for each in history)
        st.text("\n".join(" · ".join(filter(None, line)) for line in lines))
