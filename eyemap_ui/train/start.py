"""Setting up a training and starting it."""

from dataclasses import replace
from functools import partial

import streamlit as st

from eyemap_core.records import Cohort, Progress, User
from eyemap_core.store import Store
from eyemap_core.store.entries import MAX_NAME_CHARACTERS
from eyemap_core.store.jobs import Jobs
from eyemap_core.training import TrainingSettings, check
from eyemap_core.training.duration import duration_words, expected_seconds
from eyemap_ui.cohort.draft import ChosenCohort
from eyemap_ui.memo import remembered
from eyemap_ui.page import the_store
from eyemap_ui.text import plain

from .audit import leak_audit, who
from .jobs import QUEUEING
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
        settings = settings and settings.model_copy(update={"override_confounds": override})
        under_way = [(job.request.name, job.request.settings) for job in jobs.all() if job.is_live]
        obstacle = ""
        if checked.audit.stops and not override:
            obstacle = "The leak audit has stopped this training."
        elif (name.strip(), settings) in under_way:
            obstacle = "This training is under way. For another, change its name or settings."
        with st.container(horizontal=True, vertical_alignment="center"):
            pressed = st.button("Start training", type="primary", disabled=bool(obstacle) or not settings)
            if pressed and settings and not obstacle:
                QUEUEING.begin(partial(_start, the_store(), user, chosen, settings, name, to_file))
                st.rerun()
            if settings:
                expected = duration_words(expected_seconds(settings, len(checked.selection.trials)))
                st.caption(obstacle or f"Expect {expected}.")


def _start(
    store: Store,
    user: User,
    chosen: ChosenCohort,
    settings: TrainingSettings,
    name: str,
    to_file: bool,
    progress: Progress,
) -> None:
    if to_file:
        chosen.file(store, user, progress)
    Jobs(store).submit(user, chosen.cohort, settings, name, chosen.geometry, chosen.version)


def _as_known(chosen: ChosenCohort) -> Cohort:
    """Stored patients go by random keys, but the audit must name people as the clinic does."""
    people = chosen.cohort.participants
    names = the_store().patients.pseudonyms([each.id for each in people])
    return replace(chosen.cohort, participants=tuple(replace(each, id=names.get(each.id, each.id)) for each in people))
