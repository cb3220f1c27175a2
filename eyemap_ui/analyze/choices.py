"""What the user may choose about an analysis. The widgets are drawn last, so their values are read from the session."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from eyemap_core.records import Geometry, Protocol, Visit
from eyemap_core.stimuli import LAYOUTS, stimulus_title
from eyemap_ui.demo import DEMO
from eyemap_ui.page import the_store
from eyemap_ui.screen import ask_for_screen, screen_form
from eyemap_ui.text import plain

AUTOMATIC, NO_MODEL = "automatic", "none"
_IGNORE = "\0ignore"
_MOST_LISTED = 60


@dataclass(frozen=True)
class Choices:
    model: str = AUTOMATIC
    protocol: str = AUTOMATIC
    geometry: Geometry | None = None
    stimuli: tuple[str | None, ...] | None = None
    demonstrate: bool = False


def choices_for(source: str) -> Choices:
    state = st.session_state
    return Choices(
        _still_offered("analyze.model", _models),
        _still_offered("analyze.protocol", _protocols),
        state.get(f"analyze.geometry.{source}"),
        state.get(f"analyze.stimuli.{source}"),
        state.get(f"analyze.demonstrate.{source}", False),
    )


def _still_offered(key: str, options: Callable[[], dict[str, str]]) -> str:
    """A protocol may have been revised, or a model deleted, since it was chosen."""
    chosen = st.session_state.get(key, AUTOMATIC)
    if chosen != AUTOMATIC and chosen not in options():
        st.session_state[key] = chosen = AUTOMATIC
    return chosen


def _models() -> dict[str, str]:
    own = {each.id: each.name + " (active)" * each.active for each in the_store().models.all() if not each.retired}
    return {AUTOMATIC: "Automatic", DEMO: "Demo model (simulated people)", NO_MODEL: "No model: measures only"} | own


def _protocols() -> dict[str, str]:
    return {AUTOMATIC: "Automatic"} | {each.key: each.name for each in the_store().protocols.current()}


def demonstration_button(source: str, running: bool) -> None:
    st.button(
        "End the demonstration" if running else "Run the simulated model as a demonstration",
        on_click=st.session_state.update,
        args=({f"analyze.demonstrate.{source}": not running},),
    )


def model_and_protocol(is_stored: bool) -> None:
    """A stored visit keeps the protocol that it was saved with."""
    models, protocols = _models(), _protocols()
    st.selectbox(
        "Model",
        models,
        format_func=models.__getitem__,
        key="analyze.model",
        persist_state="session",
        help="Automatic is the active model for this visit's stimuli, or the model that a saved visit was scored with. "
        "Train a model, or add one, on the Train and Models pages.",
    )
    if len(protocols) > 1:
        st.selectbox(
            "Protocol",
            protocols,
            format_func=protocols.__getitem__,
            key="analyze.protocol",
            disabled=is_stored,
            persist_state="session",
            help="The screen and the pictures that were shown. Automatic finds them by the names in the recording.",
        )


def screen_question(source: str, known: Geometry) -> None:
    reason = "The recording does not say, and no protocol is chosen that does."
    ask_for_screen(reason, f"analyze.question.{source}", known, partial(_state_screen, source))


def screen_choice(source: str, known: Geometry) -> None:
    screen_form(f"analyze.screen.{source}", known, partial(_state_screen, source), overrules_files=True)


def _state_screen(source: str, geometry: Geometry) -> None:
    st.session_state[f"analyze.geometry.{source}"] = geometry


def stimulus_form(source: str, visit: Visit, protocol: Protocol) -> None:
    known = dict.fromkeys([*(each.name for each in protocol.stimuli), *LAYOUTS])
    before = st.session_state.get(f"analyze.stimuli.{source}") or [trial.stimulus for trial in visit.trials]
    with st.form(f"analyze.trials.{source}", border=False):
        st.caption("Say what each trial showed. Ignore instructions, practice, or one of two attempts.")
        chosen: list[str | None] = []
        for number, (trial, name) in enumerate(zip(visit.trials[:_MOST_LISTED], before, strict=False), 1):
            options = list(dict.fromkeys([trial.stimulus, _IGNORE, *known, name or _IGNORE]))
            label = f"Trial {number}: {plain(stimulus_title(trial.stimulus))}"
            picked = st.selectbox(label, options, options.index(name or _IGNORE), format_func=_option_title)
            chosen.append(None if picked == _IGNORE else picked)
        if len(visit.trials) > _MOST_LISTED:
            st.caption(f"The first {_MOST_LISTED} of {len(visit.trials)} trials are listed.")
        if st.form_submit_button("Use these trials"):
            st.session_state[f"analyze.stimuli.{source}"] = (*chosen, *before[_MOST_LISTED:])
            st.rerun()


def _option_title(name: str) -> str:
    return "Ignore this trial" if name == _IGNORE else stimulus_title(name)
