"""A protocol as one user has it open, and saving their change to it."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from eyemap_core.records import Protocol, User
from eyemap_core.store import ProtocolVersion
from eyemap_ui.page import refusals, the_store


@dataclass(frozen=True)
class Editing:
    user: User
    version: ProtocolVersion
    protocol: Protocol

    def button(self, label: str, key: str | None = None, icon: str | None = None) -> bool:
        refused = None if self.user.is_admin else "Only an administrator may change a protocol."
        return st.button(label, key, refused, icon=icon, disabled=bool(refused))

    def offer_to_save(self, changed: Callable[[], Protocol], disabled: bool = False) -> None:
        st.caption(
            "A change of screen, pictures or targets makes a new version. Earlier results and models are kept, "
            "marked as out of date, and the protocol needs a newly trained model."
        )
        if st.button("Save", type="primary", disabled=disabled):
            self.save(changed)

    def save(self, changed: Callable[[], Protocol]) -> None:
        with refusals():
            the_store().protocols.revise(self.user, (self.version, self.protocol), changed())
            st.rerun()
