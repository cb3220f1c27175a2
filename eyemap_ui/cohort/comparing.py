"""Controls beside cases: where they looked, and how large each difference is."""

from typing import cast

import streamlit as st

from eyemap_core.cohorts.differences import FEWEST_PER_GROUP, Difference, group_table
from eyemap_core.cohorts.study import Study
from eyemap_core.figures.groups import People, effect_sizes, side_by_side
from eyemap_core.records import VIEW_TITLES, VIEWS, Participant, View
from eyemap_core.stimuli import stimulus_title
from eyemap_ui.charts import show_chart
from eyemap_ui.text import plain

TOO_FEW = (
    f"Differences need at least {FEWEST_PER_GROUP} people with usable recordings in each group. See the People tab."
)


def compare_groups(study: Study) -> None:
    shared = [name for name in study.trials if all(_viewers(study, name, is_case) for is_case in (False, True))]
    if not shared:
        st.info("No stimulus has a usable recording in both groups yet. Give people their groups in the People tab.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        stimulus = st.selectbox("Stimulus", shared, format_func=stimulus_title, width=220)
        view = st.segmented_control(
            "View", VIEWS, default="heatmap", format_func=VIEW_TITLES.__getitem__, required=True
        )
        averages = st.segmented_control(
            "Show", ["Group averages", "Two people"], default="Group averages", required=True
        )
        grid = st.selectbox("Grid", range(2, 9), 2, lambda n: f"{n} × {n}", width=100) if view == "aoi" else 4
    _maps(study, stimulus, cast(View, view), grid, averages == "Group averages")
    _effects(study, stimulus)


def _viewers(study: Study, stimulus: str, is_case: bool) -> list[Participant]:
    return [person for person in study.members(is_case) if person.id in study.trials[stimulus]]


def _maps(study: Study, stimulus: str, view: View, grid: int, averages: bool) -> None:
    groups, columns = study.cohort.groups, st.columns(3, vertical_alignment="bottom")
    sides: list[People] = []
    for column, is_case in zip(columns, (False, True), strict=False):
        people, name = (
            {each.id: study.name(each) for each in _viewers(study, stimulus, is_case)},
            plain(groups.name(is_case)),
        )
        ids = list(people)
        if averages:
            column.markdown(f"**{name}**, {'the median person' if view == 'scanpath' else 'average'} of {len(ids)}")
        else:
            ids = [column.selectbox(f"**{name}**", ids, format_func=people.__getitem__)]
        sides.append([study.trials[stimulus][id] for id in ids])
    columns[2].markdown(f"**Difference in time spent**: :orange[more in {plain(groups.case)}], :blue[less]")
    for place, (column, figure) in enumerate(
        zip(st.columns(3), side_by_side(sides[0], sides[1], view, grid), strict=True)
    ):
        with column:
            show_chart(figure, f"cohort-map-{place}")


def _effects(study: Study, stimulus: str) -> None:
    st.subheader("How large are the differences?", anchor=False)
    with st.container(horizontal=True, gap="medium"):
        only_this = st.toggle("This stimulus only")
        everything = st.toggle("All measures")
    rows = group_table(study, stimulus if only_this else None)
    shown = [row for row in rows if row.measure.behaviour and (everything or row.measure.headline)]
    if not shown:
        st.info(TOO_FEW)
        return
    show_chart(effect_sizes(shown, study.cohort.groups), "cohort-effects")
    st.caption(
        f"{age_note(rows)} Lines are 95% intervals. About 0.2 is small, 0.5 medium and 0.8 large. "
        f"The correction allows for all {len(rows)} measures in the study table."
    )


def age_note(rows: list[Difference]) -> str:
    adjusted = sum(row.age_adjusted for row in rows)
    if adjusted == len(rows):
        return "Adjusted for age."
    return "Adjusted for age where ages are known." if adjusted else "Not adjusted for age: too few ages are known."
