"""Asking for the screen that was, or will be, recorded on."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from eyemap_core.records import Geometry, GeometryError

from .page import refusals

_LABELS = {
    "width_px": "Width (pixels)",
    "height_px": "Height (pixels)",
    "width_mm": "Width (mm)",
    "height_mm": "Height (mm)",
    "distance_mm": "Eyes to screen (mm)",
}


def screen_fields(known: Geometry, overrules_files: bool = False) -> dict[str, Any]:
    """What was typed, as arguments for a Geometry. Nothing else is filled in, since a default would pass as a fact."""
    cells, typed = st.grid(2, min_column_width=90), {}
    for name, label in _LABELS.items():
        value, number = getattr(known, name), int if name.endswith("_px") else float
        typed[name] = cells.number_input(
            label,
            value=value and number(value),
            step=number(1),
            format="%g" if number is float else None,
            placeholder="unknown",
        )
    rule = "This overrules the recordings." if overrules_files else "A recording that states its own screen keeps that."
    st.caption(f"Measure the screen's lit area, without the frame. {rule}")
    return typed


def whole_geometry(typed: dict[str, Any]) -> Geometry:
    geometry = Geometry(**typed)
    if geometry.size_px is None:
        raise GeometryError("Enter the screen's width and height in pixels. The computer's display settings show them.")
    return geometry


def screen_form(key: str, known: Geometry, use: Callable[[Geometry], None], overrules_files: bool = False) -> None:
    with st.form(key, border=False):
        typed = screen_fields(known, overrules_files)
        if st.form_submit_button("Use this screen", type="primary"):
            with refusals():
                use(whole_geometry(typed))
                st.rerun()


def ask_for_screen(reason: str, key: str, known: Geometry, use: Callable[[Geometry], None]) -> None:
    st.subheader("Which screen was this recorded on?", anchor=False)
    st.markdown(f"{reason} Give at least its size in pixels, and leave empty what you do not know.")
    with st.container(width=640, border=True):
        screen_form(key, known, use)
