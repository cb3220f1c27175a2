"""A patient's visits, each with its results, reports and files."""

from functools import partial
from pathlib import PurePosixPath

import streamlit as st

from eyemap_core.records import User
from eyemap_core.reports.wording import probability
from eyemap_core.store import Patient, PatientDetails, StoredResult, StoredVisit
from eyemap_ui.forms import moment, patient_by_id, report_label, visit_fields
from eyemap_ui.handover import open_in_analyze
from eyemap_ui.page import refusals, the_store
from eyemap_ui.text import plain

from .search import CHOSEN


def visit_list(user: User, patient: Patient) -> None:
    visits = the_store().results.over_time(patient.key)
    if not visits:
        st.info("This patient has no visits. Upload a recording on the Analyze page, and save it under this id.")
    for visit, result in reversed(visits):
        with st.container(border=True, gap="xsmall"):
            _visit(user, patient, visit, result)


def _visit(user: User, patient: Patient, visit: StoredVisit, result: StoredResult) -> None:
    details = visit.details
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{details.date or 'Date not recorded'}**", width="content")
        _outcome(result)
        st.space("stretch")
        if st.button("Open", key=f"open.{visit.key}", type="primary"):
            open_in_analyze(visit.key)
        if st.button("Edit", key=f"edit.{visit.key}"):
            _edit(user, visit)
        if st.button("Move", key=f"move.{visit.key}", help="If this visit is another patient's."):
            _move(user, patient, visit)
    conditions = {"Medication": details.medication, "Eyewear": details.eyewear}
    lines = [" · ".join(f"{name}: {value}" for name, value in conditions.items() if value), details.notes]
    if any(lines):
        st.text("\n".join(filter(None, lines)))
    more = st.expander("Results, reports and files", key=f"more.{visit.key}", on_change="rerun", type="compact")
    if more.open:
        with more.container(gap="xxsmall"):
            _results(visit)
            _documents(user, visit)


def _outcome(result: StoredResult) -> None:
    fused = "" if result.fused is None else f" ({probability(result.fused)})"
    st.text(f"{result.content['score']['result']}{fused} · {result.content['quality']['verdict']}")
    if result.out_of_date:
        st.badge("Out of date", color="orange", help="The protocol has changed. Analyse again on the Protocol page.")


def _results(visit: StoredVisit) -> None:
    store = the_store()
    for result in store.results.of(visit.key):
        version = store.protocols.get(result.version)
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button("Open result", key=f"result.{result.key}"):
                open_in_analyze(visit.key, result.key)
            _outcome(result)
            made = f"{moment(result.at)} · {result.author} · {version.name}, version {version.number}"
            st.caption(plain(made), width="content")


def _documents(user: User, visit: StoredVisit) -> None:
    store = the_store()
    download = partial(st.download_button, type="tertiary", icon=":material/download:", on_click="ignore")
    for report in store.reports.of(visit.key):
        download(
            report_label(report),
            partial(store.reports.pdf, user, report.key),
            "eyemap-report.pdf",
            key=f"pdf.{report.key}",
        )
    originals = store.visits.originals(visit.key)
    for file in originals:
        name = PurePosixPath(file.name).name
        label = plain(f"{name} ({max(file.size, 1000) / 1000:,.0f} kB{', with other people' * file.shared})")
        download(label, partial(store.visits.original, user, file.key), name, key=f"file.{file.key}")
    table = partial(store.visits.table, user, visit.key)
    download("This visit's gaze as a table", table, "eyemap-gaze.csv", key=f"table.{visit.key}")
    if not originals:
        st.caption("No original file is kept: it held other people, or there was none. The table has all the gaze.")


@st.dialog("Edit visit", width="medium", on_dismiss="rerun")
def _edit(user: User, visit: StoredVisit) -> None:
    details = visit_fields(visit.details)
    if st.button("Save", type="primary"):
        with refusals():
            the_store().visits.edit(user, visit, details)
            st.rerun()


@st.dialog("Move visit to another patient", on_dismiss="rerun")
def _move(user: User, patient: Patient, visit: StoredVisit) -> None:
    st.caption("Its files and results move with it. Reports signed for the wrong patient are marked as withdrawn.")
    pseudonym, target = patient_by_id("The right patient's id", patient.simulated)
    if st.button("Move visit", type="primary", disabled=bool(target and target.key == patient.key)):
        with refusals():
            owner = target.key if target else PatientDetails(pseudonym)
            st.session_state[CHOSEN] = the_store().visits.move(user, visit, owner)
            st.rerun()
