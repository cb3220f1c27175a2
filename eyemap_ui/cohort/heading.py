"""The open cohort's name, and what can be done with it."""

from collections.abc import Iterator
from functools import partial

import streamlit as st

from eyemap_core.records import User, counted
from eyemap_core.reports.study import SIMULATED
from eyemap_ui.memo import forget_remembered
from eyemap_ui.page import the_store
from eyemap_ui.text import plain
from eyemap_ui.work import Task

from .draft import Draft, set_draft
from .labels import confirm_matches
from .opening import Opened
from .stimuli import without_picture

_FILING = Task("Filing")


def _close() -> None:
    set_draft(None)
    forget_remembered("cohort.")


def title(draft: Draft) -> None:
    st.subheader(plain(draft.name), anchor=False)


def close_button() -> None:
    st.button("Open another cohort", icon=":material/close:", on_click=_close, type="tertiary")


def actions(user: User, opened: Opened) -> None:
    filed = opened.chosen.filed
    if opened.chosen.version is None and opened.files:
        st.button(
            "Filed as patients" if filed else "File as patients",
            on_click=_FILING.begin,
            args=(partial(opened.chosen.file, the_store(), user),),
            icon=":material/check:" if filed else ":material/save:",
            disabled=filed,
            help="Keeps these people and their visits in the clinic's records. Those left out are not kept.",
        )
    if user.is_admin and all(opened.study.members(is_case) for is_case in (False, True)):
        st.page_link("pages/train.py", label="Train a model", icon=":material/arrow_forward:", icon_position="right")


def notices(opened: Opened) -> None:
    if filed := _FILING.outcome():
        known = f" {counted(filed.known, 'visit')} had been filed before." if filed.known else ""
        st.toast(f"Filed {counted(filed.patients, 'new patient')} and {counted(filed.visits, 'visit')}.{known}")
        st.rerun()
    if notes := list(_notes(opened)):
        st.caption("  \n".join(notes))
    confirm_matches(opened.chosen.draft, opened.assembly.near)


def _notes(opened: Opened) -> Iterator[str]:
    study = opened.study
    if study.simulated:
        yield f":violet-badge[Simulated] {SIMULATED}"
    if study.assumed:
        yield f":material/straighten: Assumed, for measures in degrees: {' and '.join(study.assumed[:2])}."
    if opened.files and (missing := without_picture(study.cohort.protocol, opened.viewers, opened.chosen.draft)):
        yield (
            f":material/image: {counted(len(missing), 'picture')} missing. "
            "You can add pictures under Stimuli and screen; measures and training do not need them."
        )
