"""The report: writing, signing and downloading it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from eyemap_core.records import User
from eyemap_core.reports.picture_files import pictures_zip
from eyemap_core.reports.result import result_csv, result_json
from eyemap_ui.forms import report_label
from eyemap_ui.page import refusals, the_store

from .controls import Comparison, compare
from .shown import Shown

if TYPE_CHECKING:
    from eyemap_core.reports.pdf import ReportNotes

_COMMENT = "analyze.comment"


def carry_comment(upload: str, visit: str) -> None:
    """What was typed about an upload stays with it when it becomes a saved visit."""
    if comment := st.session_state.get(f"{_COMMENT}.{upload}"):
        st.session_state[f"{_COMMENT}.{visit}"] = comment


def report(user: User, shown: Shown) -> None:
    from eyemap_core.reports.pdf import LONGEST_COMMENT, ReportNotes

    stored, comparison = shown.stored, compare(shown)
    signed = the_store().reports.of(stored.stored.key) if stored else []
    conditions = {
        "Age": f"{shown.age:.0f}" if shown.age else "",
        "Eyewear": stored.stored.details.eyewear if stored else "",
        "Controls": comparison.whose,
    }
    writing, files = st.columns([3, 2], gap="large")
    with writing:
        key = f"{_COMMENT}.{shown.source.visit_key or shown.source.key}"
        notes = ReportNotes(
            conditions, st.text_area("Comment", max_chars=LONGEST_COMMENT, key=key, persist_state="session")
        )
        with refusals():
            _signing(user, shown, comparison, notes, sum(not each.withdrawn for each in signed))
    with files:
        st.markdown("**Downloads**")
        # Opening it runs the page, which a download does not: so the draft has the comment that was just typed.
        offers = st.popover(
            "Draft report and data", icon=":material/download:", key="analyze.downloads", on_change="rerun"
        )
        if offers.open:
            with offers:
                _downloads(user, shown, comparison, notes)
        for each in signed:
            pdf = partial(the_store().reports.pdf, user, each.key)
            st.download_button(
                report_label(each),
                pdf,
                "eyemap-signed.pdf",
                key=each.key,
                on_click="ignore",
                icon=":material/verified:",
            )


def _signing(user: User, shown: Shown, comparison: Comparison, notes: "ReportNotes", standing: int) -> None:
    from eyemap_core.reports.pdf import report_pdf

    store, analysis, stored = the_store(), shown.analysis, shown.stored
    signer = st.text_input("Your name", max_chars=80, key="analyze.signer", width=320, persist_state="session")
    obstacle = "" if stored else "Save the visit first."
    if analysis.score.demonstration:
        obstacle = "A demonstration cannot be signed."
    pressed = st.button("Sign an amendment" if standing else "Sign the report", type="primary", disabled=bool(obstacle))
    st.caption(obstacle or "A signed report is kept as it is. Signing again adds an amendment.")
    if pressed and stored:
        pdf = report_pdf(analysis, comparison.standings, replace(notes, signer=signer, amendment=standing))
        result = store.results.add(user, stored.stored.key, analysis, shown.inputs)
        store.reports.sign(user, result.key, pdf, notes.comment, signer)
        st.rerun()


def _downloads(user: User, shown: Shown, comparison: Comparison, notes: "ReportNotes") -> None:
    from eyemap_core.reports.pdf import report_pdf

    audit, analysis = the_store().audit, shown.analysis

    def logged(label: str, make: Callable[[], bytes]) -> bytes:
        if shown.stored:
            audit.viewed(user, shown.stored.patient.key)  # Refuses if the patient was erased meanwhile.
            audit.record(user, "exported", shown.stored.patient.key, label)
        return make()

    for label, name, make in (
        ("Draft report", "report.pdf", partial(report_pdf, analysis, comparison.standings, notes)),
        ("CSV", "result.csv", partial(result_csv, analysis)),
        ("JSON", "result.json", partial(result_json, analysis, comparison.standings)),
        ("Pictures", "pictures.zip", partial(pictures_zip, analysis.measured)),
    ):
        st.download_button(label, partial(logged, label, make), f"eyemap-{name}", on_click="ignore", width="stretch")
