"""Repairs for a recording that cannot be made again: offered, previewed, accepted and undone.

The preview shows gaze and quality but never a score, so that nobody can pick a repair for its result.
"""

import math
from collections.abc import Callable

import streamlit as st

from eyemap_core.figures.layers import Display
from eyemap_core.figures.overlay import overlay
from eyemap_core.measures import MEASURES, suggest_corrections
from eyemap_core.records import BetterEye, Correction, MeasuredTrial, MeasuredVisit, Trim
from eyemap_core.stimuli import stimulus_title
from eyemap_ui.charts import show_chart
from eyemap_ui.text import plain

Corrections = tuple[Correction, ...]
_TRIM, _EYE = "Keep only part of a trial", "Use one eye only"
_COMPARED = ("target_offset_deg", "precision_deg", "data_loss_pct", "targets_reached", "completion_time_s")
_MOST_OFFERS = 6


def accepted(key: str, saved: Corrections = ()) -> Corrections:
    """The corrections in force for the visit called `key`, which starts with those `saved`."""
    return st.session_state.setdefault(f"repair.{key}", tuple(saved))


def repair(measure: Callable[[Corrections], MeasuredVisit], key: str) -> Corrections:
    """`measure` measures the visit with any corrections. A change reruns the page."""
    corrections = accepted(key)
    measured = measure(corrections)
    st.caption(
        "For a recording that cannot be made again. The file stays as it is; "
        "each repair is recorded with the result and can be undone."
    )
    _in_force(measured, key)
    # New widgets after each change, since what is left to choose from has changed.
    correction = _choose(measured, f"repair.{key}.{hash(corrections)}")
    if correction:
        before, after = st.columns(2)
        with before:
            _preview("Now", measured.trials[correction.trial], f"{key}.now")
        with after:
            _preview("Repaired", measure((*corrections, correction)).trials[correction.trial], f"{key}.repaired")
        if st.button("Accept this repair", type="primary", key=f"repair.{key}.accept"):
            _keep(key, (*corrections, correction))
    return corrections


def _keep(key: str, corrections: Corrections) -> None:
    st.session_state[f"repair.{key}"] = corrections
    st.rerun()


def _title(measured: MeasuredVisit, index: int) -> str:
    return f"Trial {index + 1}, {stimulus_title(measured.trials[index].stimulus.name)}"


def _in_force(measured: MeasuredVisit, key: str) -> None:
    for place, correction in enumerate(measured.corrections):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            words = plain(f"{_title(measured, correction.trial)}: {correction.description}.")
            st.markdown(f":material/check: {words}", width="stretch")
            if st.button("Undo", key=f"repair.{key}.undo.{place}"):
                _keep(key, tuple(each for each in measured.corrections if each is not correction))


def _choose(measured: MeasuredVisit, key: str) -> Correction | None:
    offers = {
        plain(f"Suggested · {_title(measured, each.correction.trial)}: {each.reason}"): each.correction
        for each in suggest_corrections(measured)[:_MOST_OFFERS]
    }
    made = {(each.trial, each.kind) for each in measured.corrections}
    trials = list(enumerate(measured.trials))
    open_to = {
        _TRIM: [at for at, each in trials if each.duration_ms > 0 and (at, "trim") not in made],
        _EYE: [at for at, each in trials if each.trial.samples and each.trial.samples.eyes and (at, "eye") not in made],
    }
    if not offers:
        st.markdown("EyeMap has no repair to suggest." if not made else "EyeMap has nothing more to suggest.")
    options = [*offers, *(way for way, indices in open_to.items() if indices)]
    if not options:
        return None
    way = st.radio("Choose a repair to preview", options, index=0 if offers else None, key=f"{key}.way")
    if way not in open_to:
        return offers.get(way or "")
    left, right = st.columns([1, 2], gap="medium")
    index = left.selectbox("Trial", open_to[way], format_func=lambda at: _title(measured, at), key=f"{key}.{way}")
    if way == _EYE:
        eye = right.radio("Eye", ["left", "right"], format_func=str.capitalize, horizontal=True, key=f"{key}.eye")
        return BetterEye(index, eye)
    whole = (0.0, math.ceil(measured.trials[index].duration_ms / 100) / 10)
    explanation = "Times, completion time too, then count from the start of this part."
    start_s, end_s = right.slider("Part to keep", *whole, whole, 0.1, "%.1f s", key=f"{key}.{index}", help=explanation)
    if start_s == end_s or (start_s, end_s) == whole:
        right.caption("Drag the ends to the part that you want to keep.")
        return None
    return Trim(index, round(1000 * start_s), round(1000 * end_s))


def _preview(heading: str, trial: MeasuredTrial, key: str) -> None:
    st.markdown(f"**{heading}: {trial.quality.verdict}**")
    show_chart(overlay(trial, Display(layers=("scanpath",)), height_px=340), f"repair.{key}")
    known = [MEASURES[each] for each in _COMPARED if each not in trial.unavailable]
    st.caption(plain(" · ".join(f"{each.title} {each.format(trial.measures[each.key])}" for each in known)))
