"""Erasing a patient, after saying what will go with them."""

import streamlit as st

from eyemap_core.records import User, counted
from eyemap_core.store import Patient
from eyemap_core.store.erasure import Reach
from eyemap_ui.forms import moment
from eyemap_ui.page import forget_everything, the_store
from eyemap_ui.text import plain
from eyemap_ui.work import Task

_ERASURE = Task("Erasing")


@st.dialog("Erase this patient", width="medium", on_dismiss="rerun")
def ask_to_erase(user: User, patient: Patient, reach: Reach) -> None:
    pseudonym = patient.details.pseudonym
    lost = [f"{plain(pseudonym)}, with {counted(reach.visits, 'visit')} and all their files, results and reports."]
    lost += [
        f"The {'**active** ' * model.active}model {plain(model.name)}, which was trained on this patient."
        for model in reach.models
    ]
    lost += [f"The file {plain(name)}. The other people in it keep their own data." for name in reach.shared_files]
    st.markdown("This deletes for good:\n" + "".join(f"\n- {line}" for line in lost))
    if reach.backups:
        st.warning(_backups(reach))
    typed = st.text_input("Type the patient's id to confirm", live=True)
    if st.button("Erase for good", type="primary", disabled=typed.strip().casefold() != pseudonym.casefold()):
        erase = the_store().erasure.erase
        _ERASURE.begin(lambda _: erase(user, patient.key, reach))
        st.rerun()


def erasure_notice() -> None:
    if reach := _ERASURE.outcome():
        forget_everything()
        st.success("The patient has been erased." + ("" if reach.backups else " No backup holds them."))
        if reach.backups:
            st.warning(_backups(reach))


def _backups(reach: Reach) -> str:
    lines = [
        f"\n- {plain(backup.path)} ({moment(backup.made_at)}{'' if backup.manifest else '; no longer at this path'})"
        for backup in reach.backups
    ]
    return "These backups still hold the patient. Make a new backup, then delete them and any copies:\n" + "".join(
        lines
    )
