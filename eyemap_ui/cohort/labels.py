"""Reading the label sheet with the user: its columns, its diagnoses, and ids that nearly match."""

from collections.abc import Mapping
from dataclasses import replace

import streamlit as st

from eyemap_core.cohorts.files import CohortFiles, read_sheets
from eyemap_core.cohorts.labels import diagnoses, is_clear, is_personal, with_columns, with_diagnoses
from eyemap_core.cohorts.people import recordings_by_person
from eyemap_core.cohorts.sheets import Sheet
from eyemap_core.records import LabelMapping, counted
from eyemap_ui.page import refusals, the_store
from eyemap_ui.text import plain
from eyemap_ui.uploads import contents, on_disk

from .draft import Draft, revise
from .start import template_button

_SIDES = {"case": "Case", "control": "Control", "leave_out": "Leave out"}
_MOST_DIAGNOSES = 30


def settled_labels(draft: Draft, files: CohortFiles, sheet: Sheet | None) -> LabelMapping:
    """The user's mapping, or ours where the sheet is plain. Otherwise the page ends with the question."""
    if draft.labels or sheet is None:
        return draft.labels or LabelMapping()
    guess = with_diagnoses(sheet, with_columns(sheet, LabelMapping(), recordings_by_person(files)))
    if not is_clear(sheet, guess):
        st.subheader("Who belongs to which group?", anchor=False)
        with st.container(border=True):
            label_form(files, sheet, guess)
        st.stop()
    return guess


def label_form(files: CohortFiles, sheet: Sheet, start: LabelMapping) -> None:
    first, second, third = st.columns(3)
    sheets = {each.name: each for each in (sheet, *files.sheets)}
    if (name := first.selectbox("Label sheet", sheets)) != sheet.name:
        _start_again(sheets[name])
        st.rerun()
    columns = list(sheet.columns)
    id_column, group_column = (
        place.selectbox(label, columns, columns.index(value) if value in columns else None, placeholder="Choose") or ""
        for place, label, value in (
            (second, "Column of ids", start.id_column),
            (third, "Column of diagnoses", start.group_column),
        )
    )
    mapping = LabelMapping(id_column, group_column)
    mapping = start if group_column == start.group_column else with_diagnoses(sheet, mapping)
    mapping = replace(mapping, id_column=id_column)
    found = diagnoses(sheet, mapping)
    if len(found) > _MOST_DIAGNOSES or (id_column and (id_column == group_column or is_personal(id_column))):
        st.warning("Choose a column of study or clinic numbers, never of names, and another with a few diagnoses.")
        return
    sides = _sides(found, mapping)
    if personal := [name for name in columns if is_personal(name)]:
        st.caption(f"Not read, because they could identify a person: {plain(', '.join(personal))}.")
    if st.button("Use these labels", type="primary", disabled=not found or None in sides.values()):
        case, control, leave_out = (tuple(name for name in sides if sides[name] == side) for side in _SIDES)
        _start_again(sheet, LabelMapping(id_column, group_column, case, control, leave_out))
        st.rerun()


def _start_again(sheet: Sheet, labels: LabelMapping | None = None) -> None:
    revise(sheet=sheet, labels=labels, edits={}, matches={}, matches_answered=False)


def _sides(found: Mapping[str, int], mapping: LabelMapping) -> dict[str, str | None]:
    cells = st.grid(3, min_column_width=260)
    return {
        name: cells.segmented_control(
            f"**{plain(name)}** ({counted(rows, 'row')})",
            _SIDES,
            default=next((side for side in _SIDES if name in getattr(mapping, side)), None),
            format_func=_SIDES.__getitem__,
        )
        for name, rows in found.items()
    }


def add_sheet(draft: Draft, ids: list[str], label: str) -> None:
    upload = st.file_uploader(label, key=f"cohort.sheet.{draft.key}.{hash(draft.sheet)}", max_upload_size=16)
    if upload:
        with refusals(), on_disk(the_store(), contents([upload])) as folder:
            _start_again(read_sheets(folder)[0])
            st.rerun()
    template_button(ids)


def confirm_matches(draft: Draft, near: Mapping[str, str]) -> None:
    if not near or draft.matches_answered:
        return
    with st.form("cohort.matches"):
        st.markdown(
            "**Are these the same people?** The recordings and the label sheet write these ids differently. "
            "Until you confirm them, they have no group."
        )
        cells = st.container(height=170 if len(near) > 16 else "content", border=False).grid(4, min_column_width=200)
        same = {
            recorded: listed
            for recorded, listed in near.items()
            if cells.checkbox(f"{plain(recorded)} is {plain(listed)}", True)
        }
        if st.form_submit_button("Confirm the ticked matches", type="primary"):
            revise(matches=same, matches_answered=True)
            st.rerun()
