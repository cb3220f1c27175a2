"""One visit: is the recording good, what did the eyes do, and what does the model say?"""

import streamlit as st

from eyemap_core.records import Geometry, GeometryError
from eyemap_ui.analyze import choices, summary
from eyemap_ui.analyze.details import details
from eyemap_ui.analyze.opening import open_visit
from eyemap_ui.analyze.saving import save_button
from eyemap_ui.analyze.source import choose_source
from eyemap_ui.analyze.viewer import main_overlay
from eyemap_ui.page import open_page, place_for, refusals
from eyemap_ui.table_mapping import mapping_notice

user = open_page("Analyze")
summary.add_style()
with st.sidebar:
    source = choose_source()
chosen = choices.choices_for(source.key)
screen, shown = chosen.geometry or Geometry(), None

place = place_for(source.key)
with place, refusals(), st.container():
    try:
        shown = open_visit(user, source, chosen)
    except GeometryError:
        choices.screen_question(source.key, screen)

if shown:
    with place:
        heading = summary.heading(shown)
        gaze, verdicts = st.columns([13, 7], gap="medium")
        with verdicts:
            summary.quality(shown.analysis.measured)
            summary.result(shown)
        with gaze:
            main_overlay(shown)
        details(user, shown)
        with heading, refusals():
            save_button(user, shown)
        with verdicts, refusals():
            summary.at_a_glance(shown)

with st.sidebar:
    mapping_notice(source.key)
    choices.model_and_protocol(is_stored=bool(source.visit_key))
    if shown and (trials := st.expander("Trials and stimuli", key="analyze.trials", on_change="rerun")).open:
        with trials:
            choices.stimulus_form(source.key, shown.as_read, shown.inputs.protocol)
    if (geometry := st.expander("Screen", key="analyze.screen", on_change="rerun")).open:
        with geometry:
            choices.screen_choice(source.key, shown.stated_screen if shown else screen)
