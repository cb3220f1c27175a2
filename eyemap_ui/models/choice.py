"""The model that the page shows: one of the clinic's, or the demonstration."""

from dataclasses import dataclass

import streamlit as st

from eyemap_core.records import StoreError
from eyemap_core.scoring import Model
from eyemap_core.scoring.evaluation import Evaluation
from eyemap_core.store import Store, StoredModel
from eyemap_ui.demo import DEMO, demo_model
from eyemap_ui.forms import moment

_WANTED, _CHOSEN = "models.wanted", "models.chosen"


@dataclass(frozen=True)
class Shown:
    """`stored` is None for the demonstration. `names` gives what to call each of the evaluation's people."""

    model: Model
    evaluation: Evaluation
    stored: StoredModel | None
    names: dict[str, str]

    @property
    def card(self) -> str:
        return (self.model.path / "card.md").read_text(encoding="utf-8")


def show_next(model_id: str) -> None:
    """Have the Models page open on this model."""
    st.session_state[_WANTED] = model_id


def choose_model(store: Store) -> Shown:
    models = {each.id: each for each in store.models.all() if not each.retired}
    labels = {key: _label(each) for key, each in models.items()} | {DEMO: "Demonstration, on simulated people"}
    wanted = st.session_state.pop(_WANTED, st.session_state.get(_CHOSEN))
    usual = next((key for key, each in models.items() if each.active), next(iter(labels)))
    st.session_state[_CHOSEN] = wanted if wanted in labels else usual
    key = st.selectbox("Model", list(labels), format_func=labels.__getitem__, key=_CHOSEN, label_visibility="collapsed")
    return opened(store, models.get(key))


def opened(store: Store, stored: StoredModel | None) -> Shown:
    model = store.models.load(stored.id) if stored else demo_model()
    if model is None:
        raise StoreError("This model was deleted when one of its patients was erased. Train a new one.")
    evaluation = model.evaluation
    ids = [person.id for person in evaluation.people]
    if stored is None:
        return Shown(model, evaluation, None, dict(zip(ids, ids, strict=True)))
    filed = store.patients.pseudonyms(ids)
    return Shown(model, evaluation, stored, {key: filed.get(key, f"Person {n}") for n, key in enumerate(ids, 1)})


def _label(model: StoredModel) -> str:
    return f"{model.name} · {moment(model.at)}"
