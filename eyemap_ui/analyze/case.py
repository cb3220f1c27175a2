"""From the chosen source and the user's choices to the analysis that the page shows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import streamlit as st

from eyemap_core.readers import ColumnMapping, read_visit
from eyemap_core.records import Analysis, Correction, Geometry, MeasuredVisit, Protocol, User, Visit
from eyemap_core.records.shipped import DEMO_MODEL
from eyemap_core.reports import wording
from eyemap_core.scoring import Model, analyze, load_model, protocol_for
from eyemap_core.stimuli.assigning import assigned
from eyemap_core.store.entries import Inputs, OpenedVisit
from eyemap_ui.memo import remembered
from eyemap_ui.page import the_store
from eyemap_ui.rescue import accepted
from eyemap_ui.table_mapping import confirmed_mapping
from eyemap_ui.uploads import on_disk

from .choices import AUTOMATIC, DEMO, NO_MODEL, Choices
from .source import Source


@dataclass(frozen=True, eq=False)
class Case:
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
        return _age(self.stored)

    @property
    def files(self) -> dict[str, bytes]:
        """The files to save. One that could not be read may be someone else's."""
        return {name: content for name, content in self.source.files.items() if name.split("/")[-1] not in self.unread}

    @property
    def notices(self) -> list[str]:
        return [*(f"Not read: {reason}" for reason in self.unread.values()), *_changes(self.stored, self.analysis)]

    @property
    def stated_screen(self) -> Geometry:
        screen = self.analysis.measured.trials[0].screen
        return self.inputs.geometry.filled_from(Geometry(*screen.size_px) if screen.assumed else screen.geometry)


def _age(stored: OpenedVisit | None) -> float | None:
    return stored.patient.details.age_at(stored.visit.date) if stored else None


@st.cache_resource(show_spinner=False)
def _demo_model() -> Model:
    return load_model(DEMO_MODEL)


@st.cache_resource(show_spinner=False)
def _sample_analysis(name: str, _analyse: Callable[[], Analysis]) -> Analysis:
    """An untouched sample is the same for every visitor."""
    return _analyse()


def open_case(user: User, source: Source, choices: Choices) -> Case:
    stored: OpenedVisit | None = None
    unread: Mapping[str, str] = {}
    inputs = Inputs(_chosen_protocol(choices), choices.geometry or Geometry())
    if source.visit_key:
        stored = the_store().visits.open(source.visit_key, source.result_key)
        the_store().audit.viewed(user, stored.patient.key)
        as_read, inputs = stored.visit, replace(stored.inputs, geometry=choices.geometry or stored.inputs.geometry)
    elif source.sample:
        as_read = source.sample
    else:
        as_read, unread, mapping = _read(user, source, inputs)
        inputs = replace(inputs, mapping=mapping)
    visit = assigned(as_read, choices.stimuli) if choices.stimuli else as_read
    model, inputs = _model_and_protocol(source, choices, stored, visit, inputs)
    if inputs.protocol == Protocol():
        inputs = replace(inputs, protocol=protocol_for(visit, model))
    key = f"{source.key}.{hash(choices.stimuli)}"
    inputs = replace(inputs, corrections=accepted(key, inputs.corrections))

    def analysed(corrections: tuple[Correction, ...]) -> Analysis:
        details = {"age": age} if (age := _age(stored)) else {}
        return analyze(
            visit,
            model,
            protocol=inputs.protocol,
            geometry=inputs.geometry,
            corrections=corrections,
            demonstrate=choices.demonstrate,
            details=details,
        )

    made_from = (key, choices, inputs, model and model.summary.id, stored and (stored.patient, stored.stored))
    if source.sample and choices == Choices() and not inputs.corrections:
        analysis = _sample_analysis(source.key, lambda: analysed(()))
    else:
        analysis = remembered("analysis", made_from, lambda: analysed(inputs.corrections))
    return Case(
        key, source, choices, as_read, inputs, model, analysis, lambda each: analysed(each).measured, stored, unread
    )


def _chosen_protocol(choices: Choices) -> Protocol:
    """The one that the user named, else that of the real model that they named."""
    if choices.protocol != AUTOMATIC:
        return the_store().protocols.load(choices.protocol)
    model = None if choices.model in (AUTOMATIC, DEMO, NO_MODEL) else the_store().models.load(choices.model)
    return model.protocol if model and not model.summary.simulated else Protocol()


def _read(user: User, source: Source, inputs: Inputs) -> tuple[Visit, Mapping[str, str], ColumnMapping | None]:
    def read(mapping: ColumnMapping | None) -> tuple[Visit, Mapping[str, str], ColumnMapping | None]:
        with st.spinner("Reading the recording…"), on_disk(source.files) as folder:
            paths = [folder / name for name in source.files]
            return *read_visit(paths, geometry=inputs.geometry, protocol=inputs.protocol, mapping=mapping), mapping

    return remembered("visit", (source.key, inputs), lambda: confirmed_mapping(user, read, source.key))


def _model_and_protocol(
    source: Source, choices: Choices, stored: OpenedVisit | None, visit: Visit, inputs: Inputs
) -> tuple[Model | None, Inputs]:
    automatic = DEMO
    if stored:
        version = the_store().protocols.get(stored.result.version)
        active = the_store().models.active(version.protocol_key, visit.simulated)
        as_saved = source.result_key or stored.result.fused is not None or version.out_of_date or not active
        automatic = active.id if active and not as_saved else stored.result.model_id or NO_MODEL
    elif not source.sample:
        protocols, open_to_any = the_store().protocols, inputs.protocol == Protocol()
        if found := protocols.matching(visit) if open_to_any else protocols.find(inputs.protocol, visit.simulated):
            inputs = replace(inputs, protocol=protocols.load(found.key))
            active = the_store().models.active(found.protocol_key, visit.simulated)
            automatic = active.id if active else DEMO
    wanted = automatic if choices.model == AUTOMATIC else choices.model
    if wanted == NO_MODEL:
        return None, inputs
    return _demo_model() if wanted in (DEMO, _demo_model().summary.id) else the_store().models.load(wanted), inputs


def _changes(stored: OpenedVisit | None, analysis: Analysis) -> list[str]:
    """How what is shown differs from what was saved."""
    if stored is None:
        return []
    outdated = "The protocol has changed since this result. Analyse the visit again on the Protocol page."
    saved, shown = (
        None if each is None else wording.probability(each) for each in (stored.result.fused, analysis.score.fused)
    )
    differs = f"This is not the saved result, which was {saved} on {stored.result.at:%Y-%m-%d}."
    return [outdated] * stored.result.out_of_date + [differs] * (saved not in (None, shown))
