"""From a cell of the confusion matrix to its people and their gaze."""

import streamlit as st

from eyemap_core.cohorts import read_cohort
from eyemap_core.figures.layers import Display
from eyemap_core.figures.overlay import overlay
from eyemap_core.measures import measure_visit
from eyemap_core.records import VIEW_TITLES, VIEWS, MeasuredVisit, User, Visit
from eyemap_core.records.shipped import SAMPLE_COHORT
from eyemap_core.store import Store
from eyemap_ui.charts import show_chart
from eyemap_ui.handover import open_in_analyze
from eyemap_ui.text import plain

from .choice import Shown
from .display import heading

CELLS = ((True, False), (False, True), (True, True), (False, False))
SIDE_BY_SIDE = 3


def choose_person(shown: Shown, key: str) -> str | None:
    """The errors come first, and within a cell the people about whom the model was surest."""
    evaluation, groups = shown.evaluation, shown.evaluation.groups
    people = {cell: evaluation.cell(key, *cell) for cell in CELLS}
    heading("The people in each cell", "Choose a cell, then a person to see where they looked.")
    labels = {
        cell: plain(
            f"{groups.name(cell[0])} {'recognised' if cell[0] == cell[1] else f'taken for {groups.name(cell[1])}'}"
        )
        + f" ({len(people[cell])})"
        for cell in CELLS
    }
    place = f"{shown.model.summary.id}.{key}"
    cell = st.radio("Cell", CELLS, format_func=labels.__getitem__, key=f"cell.{place}", label_visibility="collapsed")
    options = {person.id: f"{shown.names[person.id]}: {p:.2f}" for person, p in people[cell]}
    return st.selectbox(
        plain(f"Person, with their resemblance to the {groups.case} group"),
        list(options),
        None,
        options.__getitem__,
        key=f"person.{place}.{cell}",
        placeholder="Choose a person" if options else "Nobody is in this cell",
        disabled=not options,
    )


def person_gaze(user: User, store: Store, shown: Shown, person: str) -> None:
    stored = store.visits.of(person)[:1] if shown.stored else []
    if stored:
        store.audit.viewed(user, person)
        opened = store.visits.open(stored[0].key)
        measured = measure_visit(
            opened.visit, shown.model.protocol, geometry=opened.inputs.geometry, settings=shown.model.settings
        )
    elif not shown.stored and person in _sample_visits():
        measured = measure_visit(_sample_visits()[person], shown.model.protocol, settings=shown.model.settings)
    else:
        st.info(
            "This person's recordings are not among the clinic's patients. To see people here, "
            "file the cohort as patients when you train."
        )
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        heading(f"{shown.names[person]}: where they looked")
        layer = st.segmented_control(
            "View",
            VIEWS,
            default=VIEWS[0],
            format_func=VIEW_TITLES.__getitem__,
            required=True,
            label_visibility="collapsed",
        )
        if stored and st.button("Open in Analyze", icon=":material/open_in_new:"):
            open_in_analyze(stored[0].key)
    _overlays(measured, Display(layers=(layer,)))


def _overlays(measured: MeasuredVisit, display: Display) -> None:
    trials = dict(enumerate(measured.usable))
    chosen = list(trials)[:SIDE_BY_SIDE]
    if len(trials) > SIDE_BY_SIDE:
        chosen = st.multiselect(
            "Stimuli", list(trials), chosen, lambda place: trials[place].stimulus.name, max_selections=SIDE_BY_SIDE
        )
    for column, place in zip(st.columns(SIDE_BY_SIDE), chosen, strict=False):
        with column:
            st.caption(plain(trials[place].stimulus.name))
            show_chart(overlay(trials[place], display, 280), f"gaze {place + 1}")


@st.cache_resource(show_spinner="Reading the simulated cohort…")
def _sample_visits() -> dict[str, Visit]:
    return {each.id: each.visits[0] for each in read_cohort(SAMPLE_COHORT).participants}
