"""One visit: is the recording good, what did the eyes do, and what does the model say?"""

import streamlit as st

from eyemap_core.records import Geometry, GeometryError
from eyemap_ui.analyze import choices, summary
from eyemap_ui.analyze.case import open_case
from eyemap_ui.analyze.details import details
from eyemap_ui.analyze.source import choose_source
from eyemap_ui.analyze.viewer import main_overlay
from eyemap_ui.page import open_page, refusals
from eyemap_ui.table_mapping import mapping_notice

user = open_page("Analyze")
summary.add_style()
with st.sidebar:
    source = choose_source()
chosen = choices.choices_for(source.key)
screen, case = chosen.geometry or Geometry(), None

with refusals():
    try:
        case = open_case(user, source, chosen)
    except GeometryError:
        st.subheader("Which screen was this recorded on?", anchor=False)
        st.markdown("The recording does not say. Give at least its size in pixels, or choose a protocol on the left.")
        choices.screen_form(source.key, screen, needed=True)

if case:
    heading = summary.heading(case)
    gaze, verdicts = st.columns([13, 7], gap="medium")
    with verdicts:
        summary.quality(case.analysis.measured)
        summary.result(case)
    with gaze:
        main_overlay(case.analysis.measured, case.key)
    details(user, case)
    with heading:
        summary.save_button(user, case)
    with verdicts:
        summary.at_a_glance(case)

with st.sidebar:
    mapping_notice(source.key)
    choices.model_and_protocol()
    if case and (trials := st.expander("Trials and stimuli", key="analyze.trials", on_change="rerun")).open:
        with trials:
            choices.stimulus_form(source.key, case.as_read, case.inputs.protocol)
    if (geometry := st.expander("Screen", key="analyze.screen", on_change="rerun")).open:
        with geometry:
            choices.screen_form(source.key, case.stated_screen if case else screen)
