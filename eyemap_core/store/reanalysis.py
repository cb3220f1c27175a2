"""Measuring a protocol's stored visits again: to check its targets, and after it has changed."""

from collections import defaultdict
from dataclasses import asdict, replace

import numpy as np

from ..measures import measure_visit
from ..records import EyeMapError, Floats, Geometry, Progress, User, no_progress, stimulus_key
from ..scoring import analyze
from .database import Database
from .entries import Inputs, ProtocolVersion
from .protocols import Protocols
from .registry import Registry
from .results import RESULTS, Results, add_result
from .schema import protocols, results
from .visits import Visits

_POOLED_VISITS = 20


def _still_stated(inputs: Inputs, new: Geometry) -> Geometry:
    """What the user typed for a visit outranks the protocol, so a value that both had is corrected in both."""
    stated, old = asdict(inputs.geometry), asdict(inputs.protocol.geometry)
    return Geometry(
        **{name: getattr(new, name) if value and value == old[name] else value for name, value in stated.items()}
    )


def analyse_again(
    database: Database, user: User, version: ProtocolVersion, progress: Progress = no_progress
) -> list[str]:
    """Give each out-of-date visit a result on `version`, with its active model. Returns a sentence for each failure."""
    protocol, registry, failures = Protocols(database).load(version.key), Registry(database), []
    active = {simulated: registry.active(version.protocol_key, simulated) for simulated in (False, True)}
    models = {simulated: registry.load(model.id) if model else None for simulated, model in active.items()}
    keys = Results(database).out_of_date(version.protocol_key)
    for done, key in enumerate(keys, 1):
        opened = Visits(database).open(key)
        patient, age = opened.patient, opened.patient.details.age_at(opened.visit.date)
        inputs = replace(opened.inputs, protocol=protocol, geometry=_still_stated(opened.inputs, protocol.geometry))
        try:
            analysis = analyze(
                opened.visit,
                models[patient.simulated],
                protocol=protocol,
                geometry=inputs.geometry,
                corrections=inputs.corrections,
                details={} if age is None else {"age": age},
            )
        except EyeMapError as error:
            failures.append(f"{patient.details.pseudonym}: {error}")
        else:
            with database.changing(user) as change:
                add_result(change, key, analysis, inputs, version.key)
                change.log("analysed", patient.key)
        progress("Analysing", done, len(keys))
    return failures


def pooled_fixations(database: Database, protocol_key: str) -> dict[str, Floats]:
    """By `stimulus_key`, the (x, y) rows of the fixations of the protocol's latest visits, to check targets against."""
    query = RESULTS.with_only_columns(results.c.visit).where(protocols.c.key == protocol_key, results.c.newest)
    with database.reading() as reading:
        keys = reading.values(query.order_by(None).order_by(results.c.at.desc()).limit(_POOLED_VISITS))
    points = defaultdict(list)
    for opened in map(Visits(database).open, keys):
        inputs = opened.inputs
        measured = measure_visit(
            opened.visit, inputs.protocol, geometry=inputs.geometry, corrections=inputs.corrections
        )
        for trial in measured.usable:
            fixations = trial.events.fixations
            points[stimulus_key(trial.stimulus.name)].append(np.column_stack([fixations.x_px, fixations.y_px]))
    return {name: np.concatenate(parts) for name, parts in points.items()}
