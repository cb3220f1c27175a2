"""A protocol's screen."""

from dataclasses import replace

import streamlit as st

from eyemap_core.records import resolve_screen
from eyemap_core.stimuli.editing import with_geometry
from eyemap_ui.screen import screen_fields, whole_geometry

from .saving import Editing


def screen_summary(editing: Editing) -> None:
    st.container(horizontal=True).subheader("Screen", anchor=False)
    geometry = editing.protocol.geometry
    if geometry.size_px:
        screen = resolve_screen(geometry)
        st.markdown(
            f"{screen.width_px} × {screen.height_px} pixels  \n{screen.width_mm:.0f} × {screen.height_mm:.0f} mm  \n"
            f"{screen.distance_mm:.0f} mm from the eyes  \n1° is {screen.px_per_deg[0]:.0f} pixels"
        )
        if screen.assumed:
            st.warning(f"Assumed: {' and '.join(screen.assumed)}. Measure the screen, and enter it here.")
    else:
        st.info("The screen is not stated. Enter it to add pictures and targets.")
    if editing.button("Edit name and screen", icon=":material/edit:"):
        _edit(editing)


@st.dialog("Name and screen", width="medium", on_dismiss="rerun")
def _edit(editing: Editing) -> None:
    name = st.text_input("Name", editing.protocol.name, 80)
    typed = screen_fields(editing.protocol.geometry)
    editing.offer_to_save(lambda: replace(with_geometry(editing.protocol, whole_geometry(typed)), name=name))
