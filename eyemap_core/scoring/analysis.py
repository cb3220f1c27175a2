"""From a visit to its measures and its score."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..measures import measure_visit
from ..records import Analysis, Correction, DetectorSettings, Geometry, Participant, Protocol, Score, Visit
from .model import Model
from .scores import score_person, score_visit


def analyze(
    visit: Visit,
    model: Model | None,
    *,
    protocol: Protocol | None = None,
    geometry: Geometry = Geometry(),
    corrections: Sequence[Correction] = (),
    demonstrate: bool = False,
    details: Mapping[str, str | float] = {},
) -> Analysis:
    """Measure a visit as the model's people were measured, and score it if the model can."""
    settings = model.settings if model else DetectorSettings()
    protocol = protocol_for(visit, model, protocol)
    measured = measure_visit(visit, protocol, geometry=geometry, settings=settings, corrections=corrections)
    if model is None:
        return Analysis(measured, Score(reason="No model was chosen."))
    return Analysis(measured, score_visit(measured, model, demonstrate=demonstrate, details=details), model.summary)


def score_participant(
    participant: Participant,
    model: Model,
    *,
    protocol: Protocol | None = None,
    geometry: Geometry = Geometry(),
    demonstrate: bool = False,
) -> Score:
    """One score across all of a participant's visits."""
    visits = [
        measure_visit(visit, protocol_for(visit, model, protocol), geometry=geometry, settings=model.settings)
        for visit in participant.visits
    ]
    return score_person(visits, model, demonstrate=demonstrate, details=participant.details)


def reading_protocol(model: Model | None) -> Protocol:
    """What to read files with when no protocol is given, before it is known whether they are simulated."""
    return model.protocol if model and not model.evaluation.simulated else Protocol()


def protocol_for(visit: Visit, model: Model | None, given: Protocol | None = None) -> Protocol:
    """The given protocol, completed from the model's. A simulated screen says nothing about a real one."""
    given = given or Protocol()
    if model is None or (model.evaluation.simulated and not visit.simulated):
        return given
    own = model.protocol
    if given.geometry.size_px not in (None, own.geometry.size_px):
        return given
    # A stimulus that is merely named would hide the model's picture and targets of it.
    added = [each for each in given.stimuli if each.image or each.targets or each.box or not own.find(each.name)]
    aliases = {own.find(each.name): each.aliases for each in given.stimuli if each not in added}
    stimuli = [replace(each, aliases=each.aliases + aliases.get(each, ())) for each in own.stimuli]
    return Protocol(given.geometry.filled_from(own.geometry), (*stimuli, *added), given.name or own.name)
