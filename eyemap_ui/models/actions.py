"""Activating, rolling back, importing and exporting models."""

import streamlit as st

from eyemap_core.records import StoreError, User
from eyemap_core.reports.evaluation import evaluation_zip
from eyemap_core.store import Store, StoredModel
from eyemap_core.store.archives import zipped
from eyemap_core.training.evaluation.versus import side_by_side, verdict
from eyemap_ui.forms import moment
from eyemap_ui.page import refusals
from eyemap_ui.text import plain
from eyemap_ui.uploads import contents, on_disk

from .choice import Shown, opened, show_next
from .display import heading, table


def status(shown: Shown) -> None:
    stored = shown.stored
    if shown.evaluation.simulated:
        st.badge("Simulated", color="violet")
    if stored and stored.active:
        st.badge("Active", color="green", icon=":material/check:")
    elif stored:
        st.badge("Protocol has changed" if stored.out_of_date else "Not active", color="gray")


def actions(user: User, store: Store, shown: Shown) -> None:
    stored = shown.stored
    if stored and user.is_admin and not stored.active:
        obstacle = store.models.obstacle(stored.id)
        if st.button("Activate…", type="primary", disabled=bool(obstacle), help=plain(obstacle) or None):
            _ask_to_activate(user, store, shown, stored)
    elif stored and user.is_admin:
        used = {each.model_id for each in store.models.history(stored.protocol_key, stored.simulated)}
        if st.button("Roll back…", disabled=len(used) < 2, help="Go back to the model that was active before."):
            _ask_to_roll_back(user, store, stored)
    with st.popover("Download", icon=":material/download:"):
        st.download_button(
            "Every table and figure", lambda: _evaluation_zip(user, store, shown), "evaluation.zip", on_click="ignore"
        )
        if stored and user.is_admin:
            st.download_button(
                "The model itself", lambda: store.models.export(user, stored.id), "model.zip", on_click="ignore"
            )
            st.caption("A model holds measures of the people it was trained on. Treat it as patient data.")


def _evaluation_zip(user: User, store: Store, shown: Shown) -> bytes:
    if shown.stored:
        store.audit.record(user, "exported", shown.stored.id, "evaluation")
    return evaluation_zip(shown.evaluation, shown.card, shown.names)


def _comparison(store: Store, shown: Shown, stored: StoredModel, name: str) -> None:
    active = store.models.active(stored.protocol_key, stored.simulated)
    if active is None:
        st.write("No model is active for this protocol yet.")
        return
    new, old = shown.evaluation, opened(store, active).evaluation
    table(side_by_side({f"{stored.name} (this one)": new, f"{active.name} (active)": old}), name)
    st.write(plain(verdict(new, old)))


def versions(store: Store, shown: Shown) -> None:
    stored = shown.stored
    if stored is None:
        st.info("The demonstration scores simulated visits only. For a model of your own, start on the Cohort page.")
        return
    if not stored.active:
        heading("Against the active model")
        _comparison(store, shown, stored, "comparison")
    names = {each.id: each.name for each in store.models.all()}
    rows = [
        {"When": moment(each.at), "Model": names[each.model_id]}
        | {"Approved by": each.approved_by, "Account": each.author}
        for each in store.models.history(stored.protocol_key, stored.simulated)
    ]
    if rows:
        heading("Activations for this protocol")
        table(rows, "activations")


@st.dialog("Activate this model", width="large")
def _ask_to_activate(user: User, store: Store, shown: Shown, stored: StoredModel) -> None:
    _comparison(store, shown, stored, "before activation")
    whose = "New simulated visits" if stored.simulated else "New visits"
    st.write(f"{whose} on this protocol will be scored by **{plain(stored.name)}**. Saved results stay as they are.")
    if (approver := _approval("Activate")) is not None:
        with refusals():
            store.models.activate(user, stored.id, approver)
            st.rerun()


@st.dialog("Roll back")
def _ask_to_roll_back(user: User, store: Store, stored: StoredModel) -> None:
    st.write(f"The model that was active before **{plain(stored.name)}** will score new visits again.")
    if (approver := _approval("Roll back")) is not None:
        with refusals():
            show_next(roll_back(user, store, stored, approver).id)
            st.rerun()


def roll_back(user: User, store: Store, seen: StoredModel, approver: str) -> StoredModel:
    """Only from the model that the user saw, or two tabs would go back two steps."""
    if store.models.active(seen.protocol_key, seen.simulated) != seen:
        raise StoreError("Another model has become active meanwhile. Close this, and look again.")
    return store.models.roll_back(user, seen.protocol_key, approver, seen.simulated)


def _approval(action: str) -> str | None:
    with st.form("approval", border=False):
        name = st.text_input("Approved by", placeholder="Your name")
        return name if st.form_submit_button(action, type="primary") else None


@st.dialog("Import a model")
def import_model(user: User, store: Store) -> None:
    st.write("A zip that EyeMap exported, or a folder that `eyemap train` wrote. Importing does not activate it.")
    is_folder = st.toggle("It is a folder")
    uploads = (
        st.file_uploader("Folder", accept_multiple_files="directory")
        if is_folder
        else list(filter(None, [st.file_uploader("Zip", "zip")]))
    )
    if files := contents(uploads):
        name = st.text_input("Name", next(iter(files)).split("/")[0].removesuffix(".zip"))
        if st.button("Import", type="primary"):
            with refusals(), on_disk(store, files) as folder:
                archive = zipped(folder) if is_folder else uploads[0].getvalue()
                show_next(store.models.add_archive(user, archive, name).id)
                st.rerun()
