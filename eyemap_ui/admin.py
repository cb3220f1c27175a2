"""The parts of the Admin page: the audit log, and backups."""

from functools import partial
from pathlib import Path

import streamlit as st

from eyemap_core.records import User, counted
from eyemap_core.reports.spreadsheet import csv_bytes
from eyemap_core.store import Store
from eyemap_core.store.backups import Backup

from .forms import moment, typed_path
from .page import forget_everything, the_store
from .text import plain
from .work import Task

_COLUMNS = ("When", "Who", "Action", "About", "Detail")
_SHOWN = 500
_BACKUP, _RESTORE = Task("Backing up"), Task("Restoring")


def _rows(store: Store, subject: str, action: str, limit: int | None) -> list[tuple[str, ...]]:
    """The log holds keys. They are turned into names here, for as long as their owners are in the store."""
    entries = store.audit.entries(subject=subject, action=action, limit=limit)
    names = {version.protocol_key: f"Protocol {version.name}" for version in store.protocols.current()}
    names |= {model.id: f"Model {model.name}" for model in store.models.all()}
    names |= store.patients.pseudonyms(entry.subject for entry in entries)
    return [
        (f"{e.at.astimezone():%Y-%m-%d %H:%M:%S}", e.author, e.action, names.get(e.subject, e.subject), e.detail)
        for e in entries
    ]


def audit_log(user: User) -> None:
    store = the_store()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        pseudonym = st.text_input("Patient id", type="search", placeholder="Anyone", width=240).strip()
        action = st.selectbox("Action", store.audit.actions(), None, placeholder="Any", width=240) or ""
        patient = store.patients.named(pseudonym) or store.patients.named(pseudonym, simulated=True)
        subject = patient.key if patient else pseudonym

        def whole_log() -> bytes:
            store.audit.record(user, "exported", detail="audit log")
            return csv_bytes([_COLUMNS, *_rows(store, subject, action, None)])

        st.download_button("Download", whole_log, "eyemap-audit-log.csv", icon=":material/download:", on_click="ignore")
    rows = _rows(store, subject, action, _SHOWN)
    if not rows:
        st.info("No entry matches. Clear the search." if subject or action else "Nothing has been recorded yet.")
        return
    st.dataframe([dict(zip(_COLUMNS, row, strict=True)) for row in rows], height=min(420, 38 + 35 * len(rows)))
    st.caption(
        (f"The newest {_SHOWN} entries; the download has all. " if len(rows) == _SHOWN else "")
        + "Entries cannot be changed or deleted. An erased patient appears as a random key."
    )


def backups(user: User) -> None:
    store = the_store()
    with st.container():
        if restored := _RESTORE.outcome():
            forget_everything()
            st.success(plain(restored.summary))
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Back up", anchor=False)
        st.write("One file holds every patient, recording, result and model. It is not encrypted: keep it safe.")
        folder = st.text_input(
            "Folder on the computer that runs EyeMap",
            str(store.location.backups),
            help="Choose another drive if you can, so that the backup outlives this disk.",
        )
        if st.button("Back up now", type="primary"):
            _BACKUP.begin(partial(store.backups.make, user, typed_path(folder)))
        if backup := _BACKUP.outcome():
            st.success(f"Backed up to {plain(backup.path)}")
            if backup.warning:
                st.warning(backup.warning)
    with right:
        st.subheader("Restore", anchor=False)
        st.write("This replaces what EyeMap holds now, after backing that up. Erased patients stay erased.")
        known = {str(backup.path): backup for backup in store.backups.all() if backup.manifest}
        path = st.selectbox(
            "Backup",
            known,
            None,
            lambda path: _described(known[path]) if path in known else path,
            placeholder="Choose a backup, or type the path of one",
            accept_new_options=True,
        )
        if st.button("Restore…", disabled=not path) and (chosen := typed_path(path or "")):
            _ask_to_restore(user, chosen)
    kind = "PostgreSQL" if store.location.url else "SQLite"
    st.caption(f"Data folder: {plain(store.location.folder)} · Database: {kind}")


def _described(backup: Backup) -> str:
    patients = counted(len(backup.manifest.patients), "patient") if backup.manifest else ""
    return f"{moment(backup.made_at)} · {patients} · {backup.path.name}"


@st.dialog("Restore this backup?", on_dismiss="rerun")
def _ask_to_restore(user: User, path: Path) -> None:
    st.write(f"Everything saved since {plain(path.name)} was made will leave EyeMap, and go into a new backup.")
    if st.button("Restore now", type="primary"):
        _RESTORE.begin(partial(the_store().restore, user, path))
        st.rerun()
