"""The overlays, and the controls that change how they are drawn."""

from dataclasses import replace

import streamlit as st

from eyemap_core.figures.layers import Display, seconds_near
from eyemap_core.figures.overlay import overlay
from eyemap_core.records import VIEW_TITLES, VIEWS, MeasuredTrial, MeasuredVisit
from eyemap_core.stimuli import trial_titles
from eyemap_ui.charts import show_chart
from eyemap_ui.text import plain

from .shown import Shown

_MOST_BUTTONS = 4
_LONGEST_BUTTONS = 44
_TRIALS_PER_PAGE = 4


def choose_trial(measured: MeasuredVisit, key: str) -> MeasuredTrial:
    """Buttons for a few trials, a list for many. The first usable trial is chosen to begin with."""
    titles = trial_titles(measured)
    numbers = range(len(titles))
    first = next((number for number in numbers if measured.trials[number].quality.usable), 0)
    if len(titles) > _MOST_BUTTONS or sum(map(len, titles)) > _LONGEST_BUTTONS:
        number = st.selectbox("Trial", numbers, first, titles.__getitem__, key, label_visibility="collapsed", width=240)
    else:
        number = st.segmented_control(
            "Trial",
            numbers,
            default=first,
            required=True,
            format_func=lambda each: plain(titles[each]),
            key=key,
            label_visibility="collapsed",
        )
    return measured.trials[number]


@st.fragment
def main_overlay(shown: Shown) -> None:
    shown.redraw_if_changed()
    measured, key = shown.analysis.measured, shown.key
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center", gap="xsmall"):
        trial = choose_trial(measured, f"analyze.trial.{key}")
        layers = st.pills(
            "Layers",
            VIEWS,
            selection_mode="multi",
            default=["heatmap", "scanpath"],
            format_func=VIEW_TITLES.__getitem__,
            key="analyze.layers",
            label_visibility="collapsed",
        )
        with st.popover("Display", icon=":material/tune:", size="medium"):
            display = replace(
                _display(trial, f"{key}.{measured.trials.index(trial)}"),
                layers=tuple(view for view in VIEWS if view in layers),
            )
    show_chart(overlay(trial, display), "overlay")
    if not trial.quality.usable:
        st.caption(f":red[This trial is not used.] {plain(' '.join(trial.quality.reasons[:1]))}")
    elif trial.stimulus.image is None:
        st.caption("There is no picture for this stimulus. Add it on the Protocol page.")


def _display(trial: MeasuredTrial, key: str) -> Display:
    usual, end_s = Display(), max(round(trial.duration_ms / 1000 + 0.05, 1), 0.1)
    st.caption("These change the picture, never the score.")
    left, right = st.columns(2, width=520)
    kernel_deg = left.slider("Heatmap width (degrees)", 0.5, 3.0, usual.kernel_deg, 0.25)
    opacity = left.slider("Opacity", 0.2, 1.0, usual.opacity, 0.1)
    window_s = left.slider(
        "Scanpath from and to (s)", 0.0, end_s, (0.0, end_s), 0.1, key=f"analyze.window.{key}.{end_s}"
    )
    grid = right.slider("Grid cells across", 2, 10, usual.grid)
    counts = right.radio("Grid shows", ["Time", "Fixations"], horizontal=True) == "Fixations"
    transitions = right.checkbox("Moves between cells")
    ideal_trail = right.checkbox("The ideal trail", disabled=not trial.stimulus.targets)
    return Display(VIEWS, kernel_deg, opacity, grid, "count" if counts else "dwell", transitions, ideal_trail, window_s)


def side_by_side(measured: MeasuredVisit, key: str) -> None:
    """Each trial's three views in a row, with the heatmaps on one scale."""
    rows = list(zip(trial_titles(measured), measured.trials, strict=True))
    if len(rows) > _TRIALS_PER_PAGE:
        starts = range(0, len(rows), _TRIALS_PER_PAGE)
        titles = {at: f"{at + 1} to {min(at + _TRIALS_PER_PAGE, len(rows))}" for at in starts}
        start = st.selectbox("Trials", starts, format_func=titles.__getitem__, key=f"analyze.rows.{key}", width=160)
        rows = rows[start : start + _TRIALS_PER_PAGE]
    most_seconds = max(seconds_near(trial).max() for _, trial in rows)
    for number, (title, trial) in enumerate(rows):
        for view, column in zip(VIEWS, st.columns(len(VIEWS)), strict=True):
            with column:
                st.markdown(f"**{VIEW_TITLES[view]}** · {plain(title)}")
                show_chart(overlay(trial, Display((view,), most_seconds=most_seconds), 240), f"{view}-{number}")
