"""From the chosen source and the user's choices to the analysis that the page shows."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import streamlit as st

from eyemap_core.readers import ColumnMapping, read_visit
from eyemap_core.records import Analysis, Correction, Geometry, Protocol, User, Visit
from eyemap_core.scoring import Model, analyze, protocol_for, reading_protocol
from eyemap_core.stimuli.assigning import assigned
from eyemap_core.store.entries import Inputs, OpenedVisit
from eyemap_ui.demo import DEMO, demo_model
from eyemap_ui.memo import remembered
from eyemap_ui.page import the_store
from eyemap_ui.table_mapping import confirmed_mapping
from eyemap_ui.uploads import on_disk

from .choices import AUTOMATIC, NO_MODEL, Choices
from .repair import accepted
from .shown import Shown, age_of
from .source import Source


@st.cache_resource(show_spinner=False)
def _sample_analysis(name: str, _analyse: Callable[[], Analysis]) -> Analysis:
    """An untouched sample is the same for every visitor."""
    return _analyse()


def open_visit(user: User, source: Source, choices: Choices) -> Shown:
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
        details = {"age": age} if (age := age_of(stored)) else {}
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

    def measuring() -> Analysis:
        with st.spinner("Measuring…"):
            return analysed(inputs.corrections)

    if source.sample and choices == Choices() and not inputs.corrections:
        analysis = _sample_analysis(source.key, lambda: analysed(()))
    else:
        analysis = remembered("analyze.analysis", made_from, measuring)
    return Shown(
        key, source, choices, as_read, inputs, model, analysis, lambda each: analysed(each).measured, stored, unread
    )


def _chosen_protocol(choices: Choices) -> Protocol:
    """The one that the user named, else that of the real model that they named."""
    if choices.protocol != AUTOMATIC:
        return the_store().protocols.load(choices.protocol)
    model = None if choices.model in (AUTOMATIC, DEMO, NO_MODEL) else the_store().models.load(choices.model)
    return reading_protocol(model)


def _read(user: User, source: Source, inputs: Inputs) -> tuple[Visit, Mapping[str, str], ColumnMapping | None]:
    def read(mapping: ColumnMapping | None) -> tuple[Visit, Mapping[str, str], ColumnMapping | None]:
        with st.spinner("Reading the recording…"), on_disk(the_store(), source.files) as folder:
            paths = [folder / name for name in source.files]
            return *read_visit(paths, geometry=inputs.geometry, protocol=inputs.protocol, mapping=mapping), mapping

    return remembered("analyze.visit", (source.key, inputs), lambda: confirmed_mapping(user, read, source.key))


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
    return demo_model() if wanted in (DEMO, demo_model().summary.id) else the_store().models.load(wanted), inputs
