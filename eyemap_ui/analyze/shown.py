"""The visit on the page, with its analysis and all that went into it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import streamlit as st

from eyemap_core.records import Analysis, Correction, Geometry, MeasuredVisit, Visit
from eyemap_core.reports import wording
from eyemap_core.scoring import Model
from eyemap_core.store.entries import Inputs, OpenedVisit
from eyemap_ui.page import the_store

from .choices import Choices
from .source import Source


@dataclass(frozen=True, eq=False)
class Shown:
    """`as_read` is the visit before trials were matched or ignored. `stored` is set when it came from the store."""

    key: str
    source: Source
    choices: Choices
    as_read: Visit
    inputs: Inputs
    model: Model | None
    analysis: Analysis
    remeasure: Callable[[tuple[Correction, ...]], MeasuredVisit]
    stored: OpenedVisit | None
    unread: Mapping[str, str]

    @property
    def age(self) -> float | None:
        return age_of(self.stored)

    @property
    def files(self) -> dict[str, bytes]:
        """The files to save. One that could not be read may be someone else's."""
        return {name: content for name, content in self.source.files.items() if name.split("/")[-1] not in self.unread}

    @property
    def notices(self) -> list[str]:
        return [*(f"Not read: {reason}" for reason in self.unread.values()), *_changes(self.stored, self.analysis)]

    @property
    def differs_from_saved(self) -> bool:
        """Whether a stored visit is shown with other repairs, another screen or another model."""
        if self.stored is None:
            return False
        saved, model = self.stored.inputs, self.analysis.model
        return (saved.corrections, saved.geometry) != (self.inputs.corrections, self.inputs.geometry) or (
            model is not None and self.analysis.score.fused is not None and model.id != self.stored.result.model_id
        )

    def redraw_if_changed(self) -> None:
        """A part of the page that runs alone keeps this visit, which another tab may have moved, edited or erased."""
        if self.stored:
            store, patient = the_store(), self.stored.patient
            if self.stored.stored not in store.visits.of(patient.key) or store.patients.get(patient.key) != patient:
                st.rerun()

    @property
    def stated_screen(self) -> Geometry:
        screen = self.analysis.measured.trials[0].screen
        return self.inputs.geometry.filled_from(Geometry(*screen.size_px) if screen.assumed else screen.geometry)


def age_of(stored: OpenedVisit | None) -> float | None:
    return stored.patient.details.age_at(stored.visit.date) if stored else None


def _changes(stored: OpenedVisit | None, analysis: Analysis) -> list[str]:
    """How what is shown differs from what was saved."""
    if stored is None:
        return []
    outdated = "The protocol has changed since this result. Analyse the visit again on the Protocol page."
    saved, now = (
        None if each is None else wording.probability(each) for each in (stored.result.fused, analysis.score.fused)
    )
    differs = f"This is not the saved result, which was {saved} on {stored.result.at:%Y-%m-%d}."
    return [outdated] * stored.result.out_of_date + [differs] * (saved not in (None, now))
