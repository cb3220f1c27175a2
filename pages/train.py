"""Audit the chosen cohort, train a model on it, and watch the trainings."""

import streamlit as st

from eyemap_core.store.jobs import Jobs
from eyemap_ui.cohort.opening import current_cohort
from eyemap_ui.page import open_page, refusals, the_store
from eyemap_ui.train.jobs import job_list
from eyemap_ui.train.start import new_training

user = open_page("Train")
jobs = Jobs(the_store())
job_list(user, jobs)

with refusals(stop=True), st.container():
    chosen = current_cohort(user)
if not user.is_admin:
    st.info("Only an administrator may train a model. Ask whoever runs EyeMap in your clinic.")
elif chosen is None:
    st.info(f"To train {'another' if jobs.all() else 'a'} model, first choose the people whom it should learn from.")
    if st.button("Choose a cohort", icon=":material/groups:"):
        st.switch_page("pages/cohort.py")
else:
    with refusals():
        new_training(user, jobs, chosen)
