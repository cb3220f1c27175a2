"""The first screen's words: who and when, the recording's quality, and the result."""

import html
import math
from pathlib import Path
from typing import Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from eyemap_core.figures import style
from eyemap_core.measures import MEASURES
from eyemap_core.records import VIEW_TITLES, MeasuredVisit, Score, Verdict, counted
from eyemap_core.reports import wording
from eyemap_ui.text import plain

from .choices import demonstration_button
from .controls import compare
from .shown import Shown

_VERDICTS: dict[Verdict, tuple[Literal["green", "orange", "red"], str]] = {
    Verdict.USABLE: ("green", "check_circle"),
    Verdict.CAUTION: ("orange", "warning"),
    Verdict.RECORD_AGAIN: ("red", "replay"),
}
_REASONS_IN_VIEW = 1
_AT_A_GLANCE = ("completion_time_s", "fixation_count", "fixation_duration_ms", "step_length_deg")


def add_style() -> None:
    st.html(Path(__file__).with_name("analyze.css"))


def heading(shown: Shown) -> DeltaGenerator:
    """Returns the row, for the Save button: that opens the store, which the first paint should not wait for."""
    with (row := st.container(horizontal=True, vertical_alignment="center", key="heading")):
        _identity(shown)
        st.space("stretch")
    for notice in shown.notices:
        st.warning(plain(notice), icon=":material/warning:")
    return row


def _identity(shown: Shown) -> None:
    visit = shown.analysis.measured.visit
    st.subheader(plain(visit.participant), anchor=False, width="content")
    facts = [
        f"{visit.date.day} {visit.date:%B %Y}" if visit.date else "",
        visit.medication and f"medication {visit.medication}",
    ]
    facts += [f"age {shown.age:.0f}" if shown.age else "", counted(len(visit.trials), "trial")]
    st.caption(plain(" · ".join(filter(None, facts))), width="content")
    if visit.simulated:
        st.badge("Simulated", color="violet", help=wording.SIMULATED)


def quality(measured: MeasuredVisit) -> None:
    colour, icon = _VERDICTS[measured.quality.verdict]
    corrected = [f"Corrected: {each.description}" for each in measured.corrections]
    with st.container(border=True, key="quality", gap="xsmall"):
        st.markdown(f"**Recording** &nbsp; :{colour}-badge[:material/{icon}: {measured.quality.verdict.capitalize()}]")
        _sentences([*measured.quality.reasons, *corrected], "about the recording")
        if assumed := wording.assumptions(measured):
            st.caption(plain(assumed))


def result(shown: Shown) -> None:
    score, model = shown.analysis.score, shown.analysis.model
    with st.container(border=True, key="result", gap="xsmall"):
        if score.demonstration:
            st.markdown(f":orange[**{plain(wording.DEMONSTRATION)}**]")
        st.markdown(f"#### {plain(wording.headline(score))}", anchors=False)
        if score.fused is None or model is None:
            st.markdown(plain(score.reason))
        else:
            bars(score, [(VIEW_TITLES[each.view], each.probability) for each in score.streams if each.weight])
            _sentences(wording.caveats(score), "about this result")
            st.caption(f"{plain(wording.validation(model))} Research use only; not a diagnosis.")
        if model and model.simulated and not shown.analysis.measured.visit.simulated:
            demonstration_button(shown.source.key, shown.choices.demonstrate)


def at_a_glance(shown: Shown) -> None:
    """A few measures, with their place among the controls when there are any."""
    measured, standings = shown.analysis.measured, compare(shown).standings
    rows = []
    for key in _AT_A_GLANCE if measured.quality.usable else ():
        value = standings[key].value if key in standings else measured.measures.get(key, math.nan)
        if math.isfinite(value):
            words = standings[key].words if key in standings else ""
            words += " controls" if words[-1:].isdigit() else ""
            rows.append(f"<span>{MEASURES[key].title}</span><b>{MEASURES[key].format(value)}</b><small>{words}</small>")
    if rows:
        st.html(f"<div class='glance'>{''.join(rows[:3])}</div>")


def _sentences(sentences: list[str], about: str) -> None:
    for sentence in sentences[:_REASONS_IN_VIEW]:
        st.markdown(plain(sentence))
    if rest := sentences[_REASONS_IN_VIEW:]:
        with st.popover(f"{len(rest)} more {about}", type="tertiary", size="small", icon=":material/info:"):
            st.markdown("\n".join(f"- {plain(sentence)}" for sentence in rest))


def bars(score: Score, streams: list[tuple[str, float]]) -> None:
    """The fused probability, then each stream's, on one scale from the control group to the case group."""
    control, case = html.escape(score.groups.control), html.escape(score.groups.case)
    rows = [_bar("Fused", score.fused or 0, "fused"), *(_bar(name, value, "stream") for name, value in streams)]
    scale = f"<i></i><small><span>0: like {control}</span><span>1: like {case}</span></small><i></i>"
    st.html(f"<div class='bars'>{''.join(rows)}{scale}</div>")


def _bar(name: str, value: float, kind: str) -> str:
    fill = f"width:{value:.1%};background:{style.leaning(value)}"
    number = html.escape(wording.probability(value))
    return (
        f"<span class='{kind}'>{html.escape(name)}</span><div class='track {kind}'><div style='{fill}'></div></div>"
        f"<span class='{kind} number'>{number}</span>"
    )
