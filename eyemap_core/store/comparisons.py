"""What the store holds to set a visit against: the clinic's controls, and the patient's other visits."""

from collections.abc import Mapping, Sequence

from ..figures.comparison import Point
from ..measures import measure_visit
from ..records import MeasuredVisit, Verdict
from ..scoring.reference import Control, Reference
from .clinic import Store
from .entries import ProtocolVersion, StoredResult, StoredVisit

MOST_AVERAGED = 40
"""An average heatmap needs each control's gaze read again, and changes little beyond this many."""


def measured_again(store: Store, visit: str) -> MeasuredVisit:
    opened = store.visits.open(visit)
    inputs = opened.inputs
    return measure_visit(opened.visit, inputs.protocol, geometry=inputs.geometry, corrections=inputs.corrections)


def clinic_reference(store: Store, version: str, simulated: bool, *, heatmaps: bool = False) -> Reference:
    """The labelled controls on one protocol version, less those whose recording is unusable."""
    stored = [each for each in store.results.of_controls(version, simulated) if _usable(each.content["quality"])]
    if heatmaps:
        shown = stored[-MOST_AVERAGED:]
        return Reference(tuple(Control.of(each.patient, each.age, measured_again(store, each.visit)) for each in shown))
    controls = []
    for each in stored:
        trials = [
            (trial["stimulus"], trial["measures"]) for trial in each.content["trials"] if _usable(trial["quality"])
        ]
        controls.append(Control.listed(each.patient, each.age, each.content["measures"], trials))
    return Reference(tuple(controls))


def _usable(quality: dict[str, str]) -> bool:
    return quality["verdict"] != Verdict.RECORD_AGAIN


def course(
    history: Sequence[tuple[StoredVisit, StoredResult]], versions: Mapping[str, ProtocolVersion], measure: str | None
) -> list[Point]:
    """A measure, or with None the fused score, at each usable, dated visit.

    Visits share a series only with one protocol version and, for a measure, one set of usable stimuli or, for the
    score, one model.
    """
    points = []
    stimulus_sets: dict[frozenset[str], int] = {}
    for visit, result in history:
        value = result.content["measures"].get(measure) if measure else result.fused
        if value is None or visit.details.date is None or not _usable(result.content["quality"]):
            continue
        version = versions[result.version]
        series = f"{version.name}, version {version.number}"
        if measure:
            stimuli = frozenset(trial["stimulus"] for trial in result.content["trials"] if _usable(trial["quality"]))
            number = stimulus_sets.setdefault(stimuli, len(stimulus_sets) + 1)
            series += f", stimulus set {number}" if number > 1 else ""
        else:
            series += f", model {(result.model_id or '')[:6]}"
        points.append(Point(visit.details.date, value, series, visit.details.medication))
    return points
