"""Judge a model, compare it with the active one, and activate it or roll back."""

import streamlit as st

from eyemap_ui.models import sections
from eyemap_ui.models.actions import actions, import_model, status, versions
from eyemap_ui.models.choice import choose_model
from eyemap_ui.models.summary import summary
from eyemap_ui.models.thresholds import thresholds
from eyemap_ui.page import open_page, refusals, the_store

user = open_page("Models")
store = the_store()

bar = st.container(horizontal=True, vertical_alignment="center")
with refusals(stop=True), bar:
    shown = choose_model(store)
    status(shown)
    actions(user, store, shown)
    if user.is_admin and st.button("Import…", icon=":material/upload:"):
        import_model(user, store)
evaluation = shown.evaluation
summary(evaluation)

parts = {
    "Right and wrong": lambda: sections.decisions(user, store, shown),
    "Classifiers": lambda: sections.classifiers(evaluation),
    "In your clinic": lambda: thresholds(shown),
    "Baselines and subgroups": lambda: sections.checks(evaluation),
    "Training": lambda: sections.training(evaluation),
    "Model card": lambda: sections.card(shown),
    "Versions": lambda: versions(store, shown),
}
for tab, draw in zip(st.tabs(list(parts), key="models.tab", on_change="rerun"), parts.values(), strict=True):
    if tab.open:
        with tab, refusals():
            draw()
