"""The study table: group statistics, the workbook, and any measure against a column of the label sheet."""

from dataclasses import astuple
from functools import partial

import streamlit as st

from eyemap_core.cohorts.differences import Difference, Spread, correlations, group_table
from eyemap_core.cohorts.study import Study
from eyemap_core.figures.groups import against_column
from eyemap_core.measures import MEASURES
from eyemap_core.records import User
from eyemap_core.reports.spreadsheet import csv_bytes
from eyemap_core.reports.study import METHOD, group_rows, study_workbook
from eyemap_core.stimuli import stimulus_title
from eyemap_ui.charts import show_chart
from eyemap_ui.page import the_store
from eyemap_ui.text import plain

from .comparing import TOO_FEW, age_note
from .start import XLSX


def study_table(user: User, study: Study) -> None:
    def note_export() -> None:
        the_store().audit.record(user, "exported", detail="study table")

    groups, prefix = study.cohort.groups, "simulated-" * study.simulated
    with st.container(horizontal=True, vertical_alignment="bottom"):
        stimulus = st.selectbox("Measured on", study.trials, None, stimulus_title, placeholder="All stimuli", width=220)
        rows = group_table(study, stimulus)
        download = partial(st.download_button, icon=":material/download:", on_click=note_export)
        download("Workbook of every measure", partial(study_workbook, study), f"{prefix}study.xlsx", XLSX)
        if rows:
            download("This table", csv_bytes(group_rows(rows, groups)), f"{prefix}groups.csv")
    if rows:
        st.dataframe([_row(row, groups.control, groups.case) for row in rows], height=330)
        st.caption(f"{age_note(rows)} {METHOD}")
    else:
        st.info(TOO_FEW)
    _plot(study, stimulus)


def _p(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.3f}"


def _row(row: Difference, control: str, case: str) -> dict[str, str]:
    largest_sd = max(row.controls.sd, row.cases.sd)
    decimals = 0 if largest_sd >= 20 else 1 if largest_sd >= 2 else 2 if largest_sd >= 0.2 else 3

    def spread(side: Spread) -> str:
        return f"{side.mean:.{decimals}f} ± {side.sd:.{decimals}f}"

    return {
        "Measure": row.measure.title + (f" ({row.measure.unit})" if row.measure.unit else ""),
        "n": f"{row.controls.n} / {row.cases.n}",
        f"{control}, mean ± SD": spread(row.controls),
        f"{case}, mean ± SD": spread(row.cases),
        "Difference (95% interval)": "{} ({} to {})".format(
            *(f"{each:+.{decimals}f}" for each in astuple(row.difference))
        ),
        "Effect size": f"{row.effect.value:+.2f}",
        "p": _p(row.p),
        "Corrected p": _p(row.p_corrected),
    }


def _plot(study: Study, stimulus: str | None) -> None:
    st.subheader("A measure against the label sheet", anchor=False)
    visits = [visit for person in study.cohort.participants for visit in study.usable_visits(person)]
    known = [key for key in MEASURES if any(key not in visit.unavailable for visit in visits)]
    if not known:
        st.info("Nobody has a usable recording. The People tab says why.")
        return
    choices, chart = st.columns([1, 3], gap="large")
    key = choices.selectbox("Measure", known, format_func=lambda each: MEASURES[each].title)
    column = choices.selectbox("Against", study.detail_columns, None, placeholder="Group")
    choices.caption(plain(MEASURES[key].definition))
    for each in correlations(study, key, column, stimulus) if column else ():
        choices.markdown(f"**{plain(each.group)}**: rank correlation {each.rho:+.2f}, p {_p(each.p)}, n {each.n}")
    if column:
        choices.caption("These p-values are not corrected for the number of plots that you try.")
    with chart:
        show_chart(against_column(study, MEASURES[key], column, stimulus), "cohort-against")
