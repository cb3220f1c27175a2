"""The visit's measures, trial by trial."""

import html
import math

import streamlit as st

from eyemap_core.figures.comparison import time_per_target
from eyemap_core.measures import MEASURES, Measure
from eyemap_core.records import MeasuredTrial, MeasuredVisit
from eyemap_core.stimuli import trial_titles
from eyemap_ui.charts import show_chart

from .viewer import choose_trial

_MOST_COLUMNS = 5


def measures(measured: MeasuredVisit, key: str) -> None:
    every = st.toggle("Show every measure", key="analyze.every")
    columns: dict[str, MeasuredVisit | MeasuredTrial] = {"Visit (mean)": measured}
    if len(measured.trials) > _MOST_COLUMNS:
        trial = choose_trial(measured, f"analyze.measured.{key}")
        columns[trial_titles(measured)[measured.trials.index(trial)]] = trial
    else:
        columns |= dict(zip(trial_titles(measured), measured.trials, strict=True))
    st.html(measure_table(columns, [each for each in MEASURES.values() if every or each.headline]))
    st.caption("Point at a measure for its definition, or at “unavailable” for the reason.")
    if any(trial.trail for trial in measured.trials):
        st.markdown("**Time to find each target**")
        show_chart(time_per_target(choose_trial(measured, f"analyze.targets.{key}")), "targets")


def measure_table(columns: dict[str, MeasuredVisit | MeasuredTrial], shown: list[Measure]) -> str:
    """HTML, because each name and each gap has its own tooltip."""
    rows = [
        "<th></th>" + "".join(f"<th>{html.escape(title)}</th>" for title in columns),
        "<td>Recording</td>" + "".join(_cell(each.quality.verdict, *each.quality.reasons) for each in columns.values()),
    ]
    for measure in shown:
        cells = [
            _cell(measure.format(each.measures.get(measure.key, math.nan)), each.unavailable.get(measure.key, ""))
            for each in columns.values()
        ]
        rows.append(_cell(measure.title, measure.definition) + "".join(cells))
    return f"<table class='measures'>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def _cell(text: str, *tips: str) -> str:
    faint = " class='faint'" if text == "unavailable" else ""
    return f'<td title="{html.escape(" ".join(tips))}"{faint}>{html.escape(text)}</td>'
