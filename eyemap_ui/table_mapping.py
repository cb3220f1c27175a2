"""Asking, once, what the columns of an unclear table are."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any, NoReturn, TypeVar

import streamlit as st

from eyemap_core.readers import MappingNeeded, Preview
from eyemap_core.records import ColumnMapping, GeometryError, ReadError, User

from .memo import forget_remembered
from .page import the_store
from .text import plain

T = TypeVar("T")
_COLUMNS = {
    "time": "Time",
    "x": "Gaze x (or left eye x)",
    "y": "Gaze y (or left eye y)",
    "x_right": "Right eye x",
    "y_right": "Right eye y",
    "duration": "Duration, if rows are fixations",
    "kind": "Event type",
    "participant": "Participant",
    "stimulus": "Stimulus",
}
_CHOICES: dict[str, tuple[str, dict[str, str]]] = {
    "time_unit": ("Time is in", {"ms": "milliseconds", "s": "seconds", "us": "microseconds", "ns": "nanoseconds"}),
    "position_unit": (
        "Positions are in",
        {"px": "pixels", "fraction": "screen fractions", "deg": "degrees", "mm": "millimetres"},
    ),
    "origin": (
        "Zero is at",
        {
            "top-left": "the top left",
            "bottom-left": "the bottom left",
            "centre-y-up": "the centre, y upwards",
            "centre-y-down": "the centre, y downwards",
        },
    ),
}


def confirmed_mapping(user: User, read: Callable[[ColumnMapping | None], T], key: str) -> T:
    """What `read` gives with no mapping, else with the saved one. Failing both, the page ends with the question."""
    try:
        return read(None)
    except MappingNeeded as needed:
        preview = needed.preview
    state, mappings = st.session_state, the_store().mappings
    typed, saved = state.pop(f"mapping.typed.{key}", None), mappings.recall(preview.signature)
    mapping, problem = typed or (None if state.get(f"mapping.asking.{key}") else saved), ""
    if mapping:
        try:
            result = read(mapping)
        except GeometryError:
            _accept(user, preview, mapping, saved, key)
            raise
        except ReadError as error:
            problem = f"{preview.file} {error.preview.doubt}." if isinstance(error, MappingNeeded) else str(error)
        else:
            _accept(user, preview, mapping, saved, key)
            return result
    state[f"mapping.asking.{key}"] = True
    return _ask(preview, saved, problem, key)


def _accept(user: User, preview: Preview, mapping: ColumnMapping, saved: ColumnMapping | None, key: str) -> None:
    if mapping != saved:
        the_store().mappings.remember(user, preview.signature, mapping)
    st.session_state[f"mapping.asking.{key}"] = False


def mapping_notice(key: str) -> None:
    """If a mapping was used for this upload, says so and offers to change it."""
    if st.session_state.get(f"mapping.asking.{key}") is False:
        st.caption("This table was read with the columns that you confirmed.")
        if st.button("Change the columns", key=f"mapping.change.{key}"):
            st.session_state[f"mapping.asking.{key}"] = True
            forget_remembered()
            st.rerun()


def _ask(preview: Preview, saved: ColumnMapping | None, problem: str, key: str) -> NoReturn:
    st.subheader("What is in this table?", anchor=False)
    st.markdown(f"{plain(preview.file)} {plain(preview.doubt)}. It begins:")
    st.dataframe({name: [row[at] for row in preview.rows[:5]] for at, name in enumerate(preview.names)}, row_height=28)
    with st.form(f"mapping.form.{key}"):
        st.markdown(
            "These are the columns that you confirmed before."
            if saved
            else ":orange-badge[Our guess] Check each choice: a wrong column or unit gives wrong results."
        )
        _fields(preview, asdict(saved or preview.guess), key)
        if problem:
            st.error(plain(problem), icon=":material/error:")
        with st.container(horizontal=True, vertical_alignment="center"):
            st.form_submit_button("Confirm these columns", type="primary", on_click=_submit, args=(key,))
            st.caption("Tables like this one will be read the same way from now on.")
    st.stop()


def _fields(preview: Preview, start: dict[str, Any], key: str) -> None:
    cells = st.grid(5, min_column_width=170)
    for name, label in _COLUMNS.items():
        _choice(cells, label, {each: each for each in preview.names}, start[name], f"mapping.{name}.{key}", "None")
    rate_key = f"mapping.rate_hz.{key}"
    st.session_state.setdefault(rate_key, start["rate_hz"])
    cells.number_input("Rate in Hz, if there is no time", 5.0, 5000.0, None, 1.0, "%g", key=rate_key)
    for name, (label, options) in _CHOICES.items():
        _choice(cells, label, options, start[name], f"mapping.{name}.{key}", "Not known")


def _choice(cells: Any, label: str, options: dict[str, str], value: str | None, key: str, empty: str) -> None:
    st.session_state.setdefault(key, value if value in options else None)
    cells.selectbox(label, options, None, options.__getitem__, key=key, placeholder=empty)


def _submit(key: str) -> None:
    typed = {name: st.session_state[f"mapping.{name}.{key}"] for name in (*_COLUMNS, *_CHOICES, "rate_hz")}
    st.session_state[f"mapping.typed.{key}"] = ColumnMapping(**{name: value for name, value in typed.items() if value})
