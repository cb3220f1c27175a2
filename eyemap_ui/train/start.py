"""Setting up a training and starting it."""

from dataclasses import replace

import streamlit as st

from eyemap_core.records import Cohort, User
from eyemap_core.store.entries import MAX_NAME_CHARACTERS
from eyemap_core.store.jobs import Jobs
from eyemap_core.training import check
from eyemap_core.training.duration import duration_words, expected_seconds
from eyemap_ui.cohort.draft import ChosenCohort, file_chosen
from eyemap_ui.memo import remembered
from eyemap_ui.page import the_store
from eyemap_ui.text import plain

from .audit import leak_audit, who
from .options import training_settings


def new_training(user: User, jobs: Jobs, chosen: ChosenCohort) -> None:
    with st.spinner("Checking the cohort…"):
        checked = remembered("train.checked", chosen.cohort, lambda: check(_as_known(chosen), geometry=chosen.geometry))
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader(f"Train on {plain(chosen.name)}", anchor=False)
        who(checked, chosen.cohort.groups)
        override = leak_audit(checked)
    with right:
        settings = training_settings()
        name = st.text_input("Name of the model", chosen.name[:MAX_NAME_CHARACTERS], MAX_NAME_CHARACTERS)
        to_file = not (chosen.filed or checked.selection.scope.pictures) and st.checkbox(
            "File these people as patients", True, help="The Models page can then show who was misjudged, and why."
        )
        stopped = bool(checked.audit.stops) and not override
        with st.container(horizontal=True, vertical_alignment="center"):
            start = st.button("Start training", type="primary", disabled=stopped or settings is None)
            if stopped:
                st.caption("The leak audit has stopped this training.")
            elif settings:
                st.caption(f"Expect {duration_words(expected_seconds(settings, len(checked.selection.trials)))}.")
    if start and settings:
        if to_file:
            file_chosen(user)
        settings = settings.model_copy(update={"override_confounds": override})
        jobs.submit(user, chosen.cohort, settings, name, chosen.geometry, chosen.version)
        st.rerun()


def _as_known(chosen: ChosenCohort) -> Cohort:
    """Stored patients go by random keys, but the audit must name people as the clinic does."""
    people = chosen.cohort.participants
    names = the_store().patients.pseudonyms([each.id for each in people])
    return replace(chosen.cohort, participants=tuple(replace(each, id=names.get(each.id, each.id)) for each in people))
