"""The report: writing, signing and downloading it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from eyemap_core.records import User
from eyemap_core.reports.picture_files import pictures_zip
from eyemap_core.reports.result import result_csv, result_json
from eyemap_ui.page import refusals, the_store
from eyemap_ui.text import plain

from .controls import compare
from .shown import Shown


def report(user: User, shown: Shown) -> None:
    from eyemap_core.reports.pdf import LONGEST_COMMENT, ReportNotes, report_pdf

    store, analysis, comparison = the_store(), shown.analysis, compare(shown)
    stored = shown.stored
    signed = store.reports.of(stored.stored.key) if stored else []
    standing = sum(not each.withdrawn for each in signed)
    conditions = {
        "Age": f"{shown.age:.0f}" if shown.age else "",
        "Eyewear": stored.stored.details.eyewear if stored else "",
    }
    conditions["Controls"] = comparison.whose

    def download(label: str, name: str, make: Callable[[], bytes]) -> None:
        def logged() -> bytes:
            if stored:
                store.audit.record(user, "exported", stored.patient.key, label)
            return make()

        st.download_button(label, logged, f"eyemap-{name}", on_click="ignore", icon=":material/download:")

    writing, files = st.columns([3, 2], gap="large")
    with writing, refusals(stop=True):
        comment = st.text_area("Comment", max_chars=LONGEST_COMMENT, key=f"analyze.comment.{shown.source.key}")
        notes = ReportNotes(conditions, comment)
        signer = st.text_input("Your name", max_chars=80, key="analyze.signer", width=320)
        obstacle = (
            "A demonstration cannot be signed."
            if analysis.score.demonstration
            else ""
            if stored
            else "Save the visit first."
        )
        if (
            st.button("Sign an amendment" if standing else "Sign the report", type="primary", disabled=bool(obstacle))
            and stored
        ):
            with refusals():
                pdf = report_pdf(analysis, comparison.standings, replace(notes, signer=signer, amendment=standing))
                result = store.results.add(user, stored.stored.key, analysis, shown.inputs)
                store.reports.sign(user, result.key, pdf, comment, signer)
                st.rerun()
        st.caption(obstacle or "A signed report is kept as it is. Signing again adds an amendment.")
    with files:
        st.markdown("**Downloads**")
        with st.container(horizontal=True):
            download("Draft report", "report.pdf", lambda: report_pdf(analysis, comparison.standings, notes))
            download("CSV", "result.csv", lambda: result_csv(analysis))
            download("JSON", "result.json", lambda: result_json(analysis, comparison.standings))
            download("Pictures", "pictures.zip", lambda: pictures_zip(analysis.measured))
        for each in signed:
            title = f"Amendment {each.number - 1}" if each.number > 1 else "Report"
            label = f"{title} signed by {plain(each.signer)}, {each.at:%Y-%m-%d}" + " (withdrawn)" * each.withdrawn
            pdf_of = partial(store.reports.pdf, user, each.key)
            st.download_button(
                label, pdf_of, "eyemap-signed.pdf", key=each.key, on_click="ignore", icon=":material/verified:"
            )
