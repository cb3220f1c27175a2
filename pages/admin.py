"""The audit log, and backups."""

import streamlit as st

from eyemap_ui.admin import audit_log, backups
from eyemap_ui.page import open_page, refusals

user = open_page("Admin")
st.header("Admin", anchor=False)
with refusals(stop=True):
    user.must_be_admin("see the audit log and the backups")

backup_tab, log_tab = st.tabs(["Backups", "Audit log"])
with backup_tab, refusals():
    backups(user)
with log_tab, refusals():
    audit_log(user)
