"""A protocol's screen."""

from dataclasses import asdict, replace
from typing import Any

import streamlit as st

from eyemap_core.records import Geometry, GeometryError, resolve_screen
from eyemap_core.stimuli.editing import with_geometry

from .saving import Editing

_ROWS = (
    {"width_px": "Screen width (pixels)", "height_px": "Screen height (pixels)"},
    {"width_mm": "Screen width (mm)", "height_mm": "Screen height (mm)"},
    {"distance_mm": "From the eyes to the screen (mm)"},
)


def screen_fields(geometry: Geometry, overrules_files: bool = False) -> dict[str, Any]:
    """What was typed, as arguments for a Geometry, which checks them."""
    typed = {}
    for row in _ROWS:
        for column, (name, label) in zip(st.columns(2), row.items(), strict=False):
            value, whole = asdict(geometry)[name], name.endswith("_px")
            typed[name] = column.number_input(
                label,
                value=value and (value if whole else float(value)),
                step=1 if whole else 1.0,
                format=None if whole else "%g",
            )
    rule = "This overrules the recordings." if overrules_files else "A recording that states its own screen keeps that."
    st.caption(f"Measure the lit area, without the frame. {rule}")
    return typed


def whole_geometry(typed: dict[str, Any]) -> Geometry:
    geometry = Geometry(**typed)
    if geometry.size_px is None:
        raise GeometryError("Enter the screen's width and height in pixels. The computer's display settings show them.")
    return geometry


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
