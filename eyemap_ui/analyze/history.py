"""The patient's visits over time."""

import streamlit as st

from eyemap_core.figures.comparison import trend
from eyemap_core.figures.layers import Display, seconds_near
from eyemap_core.figures.overlay import overlay
from eyemap_core.measures import MEASURES
from eyemap_core.records import MeasuredVisit, stimulus_key
from eyemap_core.store.entries import StoredVisit
from eyemap_ui.charts import show_chart
from eyemap_ui.memo import remembered
from eyemap_ui.page import the_store
from eyemap_ui.text import plain

from .measures import measure_table
from .shown import Shown
from .viewer import choose_trial


def over_time(shown: Shown) -> None:
    from eyemap_core.store.comparisons import course, measured_again

    store, measured = the_store(), shown.analysis.measured
    held = store.visits.holding(measured.visit)
    history = store.results.over_time(held.patient) if held else []
    if held is None or len(history) < 2:
        st.info("Save this visit under a patient who has another, and their course appears here.")
        return
    versions = {key: store.protocols.get(key) for key in {result.version for _, result in history}}
    options = [key for key, each in MEASURES.items() if each.behaviour and course(history, versions, key)]
    first = next((at for at, key in enumerate(options) if MEASURES[key].headline), 0)
    key = st.selectbox("Measure", options, first, lambda each: MEASURES[each].title, width=320)
    left, right = st.columns(2, gap="large")
    with left:
        if key:
            measure = MEASURES[key]
            title = f"{measure.title} ({measure.unit})" if measure.unit else measure.title
            show_chart(trend(course(history, versions, key), title), "trend-measure")
    with right:
        if scores := course(history, versions, None):
            show_chart(trend(scores, "Fused probability", (0, 1.05)), "trend-score")
    st.caption(
        "Only visits with the same protocol, model and medication state are joined; those with no date or an "
        "unusable recording are left out. People get quicker with practice, and vary from day to day."
    )
    others = {visit.key: (visit, result) for visit, result in history if visit.key != held.key}
    chosen = st.selectbox("Beside", others, len(others) - 1, lambda each: _title(others[each][0]), width=320)
    other, result = others[chosen]
    earlier = remembered("analyze.other", result.key, lambda: measured_again(store, other.key))
    _two_visits({f"This visit: {_title(held)}": measured, _title(other): earlier}, shown.key)


def _title(visit: StoredVisit) -> str:
    details = visit.details
    when = str(details.date or f"undated, saved {visit.saved_at:%Y-%m-%d}")
    return f"{when}, medication {details.medication}" if details.medication else when


def _two_visits(visits: dict[str, MeasuredVisit], key: str) -> None:
    name = stimulus_key(choose_trial(next(iter(visits.values())), f"analyze.beside.{key}").stimulus.name)
    trials = {
        title: trial
        for title, visit in visits.items()
        for trial in visit.trials
        if stimulus_key(trial.stimulus.name) == name
    }
    display = Display(("heatmap", "scanpath"), most_seconds=max(seconds_near(trial).max() for trial in trials.values()))
    for number, (title, column) in enumerate(zip(visits, st.columns(2), strict=True)):
        with column:
            st.markdown(f"**{plain(title)}**")
            if title in trials:
                show_chart(overlay(trials[title], display, 340), f"visit-{number}")
            else:
                st.caption("This stimulus was not shown in that visit.")
    st.html(measure_table(dict(trials), [each for each in MEASURES.values() if each.headline]))
