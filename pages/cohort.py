"""A group of patients and a group of controls: who they are, how they differ, and the study table."""

import streamlit as st

from eyemap_ui.cohort import heading
from eyemap_ui.cohort.comparing import compare_groups
from eyemap_ui.cohort.draft import open_draft
from eyemap_ui.cohort.opening import open_cohort
from eyemap_ui.cohort.people import people
from eyemap_ui.cohort.start import choose_source
from eyemap_ui.cohort.stimuli import stimuli_and_screen
from eyemap_ui.cohort.study_table import study_table
from eyemap_ui.page import open_page, refusals
from eyemap_ui.table_mapping import mapping_notice

user = open_page("Cohort")
draft = open_draft()
if draft is None:
    choose_source()
    st.stop()

top = st.container(horizontal=True, vertical_alignment="center")
with top:
    heading.title(draft)
    heading.close_button()
with refusals(stop=True):
    opened = open_cohort(user, draft)
with top:
    heading.actions(user, opened)
with st.container():
    heading.notices(opened)

if not any(opened.study.measured.values()):
    people(opened)
    st.stop()

names = ["People", "Stimuli and screen", "Compare the groups", "Study table"]
who, what, comparison, table = st.tabs(names, key=f"cohort.tab.{draft.key}", on_change="rerun")
if who.open:
    with who:
        people(opened)
if what.open:
    with what:
        stimuli_and_screen(draft, opened.files, opened.assembly.cohort.protocol, opened.viewers)
        mapping_notice(draft.key)
if comparison.open:
    with comparison:
        compare_groups(opened.study)
if table.open:
    with table:
        study_table(user, opened.study)
