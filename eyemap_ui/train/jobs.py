"""Trainings that are waiting, running or over."""

from collections.abc import Callable

import streamlit as st

from eyemap_core.figures.evaluation import loss_curves
from eyemap_core.records import User
from eyemap_core.store.jobs import Job, Jobs, State
from eyemap_ui.charts import show_chart
from eyemap_ui.forms import moment
from eyemap_ui.models.choice import show_next
from eyemap_ui.text import plain
from eyemap_ui.work import Task

QUEUEING = Task("One moment")
REFRESH_S = 2
COLOURS = {State.RUNNING: "blue", State.FINISHED: "green", State.FAILED: "red", State.INTERRUPTED: "orange"}


def job_list(user: User, jobs: Jobs) -> None:
    """Refreshes itself while any job is live, and otherwise leaves the page at rest."""
    with st.container():
        QUEUEING.outcome()  # Outside the cards, whose refresh would wipe a refusal away.
    was_live = any(job.is_live for job in jobs.all())

    @st.fragment(run_every=REFRESH_S if was_live else None)
    def cards() -> None:
        listed = jobs.all()
        if any(job.is_live for job in listed) != was_live:
            st.rerun()
        for job in [*(job for job in listed if job.is_live), *(job for job in listed[::-1] if not job.is_live)]:
            with st.container(border=True, key=f"job-{job.key}"):
                _card(user, jobs, job)

    with st.container():
        cards()


def _card(user: User, jobs: Jobs, job: Job) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f":{COLOURS.get(job.state, 'gray')}-badge[{job.state.capitalize()}] **{plain(job.request.name)}** "
            f":small[:gray[{plain(moment(job.request.at))}, by {plain(job.request.user.name)}]]",
            width="stretch",
        )
        _buttons(user, jobs, job)
    report = job.report
    if job.state == State.RUNNING:
        steps = f": {report.done} of {report.total}" if report.total > 1 else "…"
        st.progress(min(report.done / max(report.total, 1), 1.0), plain(report.stage) + steps)
        if report.losses:
            show_chart(loss_curves(report.losses), f"losses {job.key}")
        st.caption("You can leave this page or close the browser: training goes on.")
    elif job.state == State.WAITING:
        st.caption("It starts when the training before it has ended.")
    elif job.reason:
        st.write(f"{plain(job.reason)} The active model is unchanged.")


def _buttons(user: User, jobs: Jobs, job: Job) -> None:
    if job.model_id and st.button("See how it did", type="primary", key=f"see.{job.key}"):
        show_next(job.model_id)
        st.switch_page("pages/models.py")
    offers = [
        ("Cancel", job.is_live, jobs.cancel),
        ("Start again", job.can_restart, jobs.restart),
        ("Dismiss", not job.is_live, jobs.dismiss),
    ]
    for label, offered, act in offers:
        if offered and user.is_admin and st.button(label, key=f"{label}.{job.key}"):
            _queue(act, user, job.key)


def _queue(act: Callable[[User, str], object], user: User, key: str) -> None:
    QUEUEING.begin(lambda _: act(user, key))
    st.rerun()
