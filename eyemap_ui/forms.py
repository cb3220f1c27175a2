"""The fields of a patient and of a visit, and how they are worded."""

import datetime as dt
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import streamlit as st

from eyemap_core.records import counted

from .page import the_store
from .text import plain

if TYPE_CHECKING:
    from eyemap_core.store import Patient, Report, VisitDetails

_EARLIEST = dt.date(1980, 1, 1)


def moment(at: dt.datetime) -> str:
    return f"{at.astimezone():%Y-%m-%d %H:%M}"


def report_label(report: "Report") -> str:
    title = "Report" if report.number == 1 else f"Amendment {report.number - 1}"
    withdrawn = " (withdrawn: it names another patient)" if report.withdrawn else ""
    return plain(f"{title} signed by {report.signer}, {moment(report.at)}{withdrawn}")


def choice(label: str, usual: tuple[str, ...], value: str) -> str:
    """One of the usual answers, or any other that is typed, or none."""
    options = list(dict.fromkeys(filter(None, (*usual, value))))
    if value:
        st.session_state.setdefault(f"choice.{label}.{value}", value)
    key = f"choice.{label}.{value}"
    return st.selectbox(label, options, None, key=key, placeholder="Not recorded", accept_new_options=True) or ""


def age_and_sex(label: str, age: float | None = None, sex: str = "") -> tuple[float | None, str]:
    left, right = st.columns(2)
    typed = left.number_input(label, 0.0, max(120.0, age or 0), age, 1.0, "%g", placeholder="Years")
    with right:
        return typed, choice("Sex", ("F", "M"), sex)


def visit_fields(details: "VisitDetails") -> "VisitDetails":
    first, second, third = st.columns(3)
    span = sorted([_EARLIEST, dt.date.today(), details.date or _EARLIEST])
    date = first.date_input("Date of the recording", details.date, span[0], span[-1], format="YYYY-MM-DD")
    with second:
        medication = choice("Medication", ("ON", "OFF", "None taken"), details.medication)
    with third:
        eyewear = choice("Eyewear", ("None", "Glasses", "Contact lenses"), details.eyewear)
    notes = st.text_area("Notes", details.notes, max_chars=5000, height=80)
    return replace(details, date=date, medication=medication, eyewear=eyewear, notes=notes)


def patient_by_id(label: str, simulated: bool, suggested: str = "") -> tuple[str, "Patient | None"]:
    """The id that was typed and its patient, if stored. Says which, so that a slip does not go unnoticed."""
    patients = the_store().patients
    pseudonym = st.text_input(label, suggested, 80, live=True, help="A study or clinic number, never a name.").strip()
    patient = patients.named(pseudonym, simulated) if pseudonym else None
    if patient:
        visits = counted(len(the_store().visits.of(patient.key)), "visit")
        st.text(" · ".join(filter(None, [f"Existing patient with {visits}", summary(patient)])))
    elif pseudonym:
        similar = [each.patient.details.pseudonym for each in patients.search(pseudonym, simulated, limit=4)]
        st.text("New patient." + (f" Stored ids like it: {', '.join(similar)}" if similar else ""))
    return pseudonym, patient


def summary(patient: "Patient") -> str:
    details = patient.details
    age = (
        "" if details.age is None else f"age {details.age:g}" + (f" in {details.age_on.year}" if details.age_on else "")
    )
    return " · ".join(filter(None, [age, details.sex, patient.group]))


def typed_path(text: str) -> Path | None:
    """Windows puts quotation marks around a path that is copied."""
    bare = text.strip().strip('"')
    return Path(bare).expanduser().resolve() if bare else None
