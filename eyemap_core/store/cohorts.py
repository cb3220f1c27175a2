"""Filing a whole cohort as patients and visits, and making a cohort of stored patients."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

from ..readers import ColumnMapping
from ..records import (
    Analysis,
    Cohort,
    Geometry,
    Groups,
    Participant,
    Progress,
    StoreError,
    User,
    Visit,
    age_of,
    no_progress,
)
from ..scoring import analyze
from .database import Change, Part
from .entries import CONTROL, Inputs, OpenedVisit, Patient, PatientDetails, ProtocolVersion, VisitDetails, folded
from .files import digest_of
from .originals import gaze_files, keep_originals, without_file_names
from .packed import gaze_digests, pack
from .patients import add_patient, group_named, patient_named, set_label
from .protocols import Protocols, filed_protocol, protocol_used
from .results import RESULTS, UPLOAD, add_result
from .schema import patients, protocols, results, visits
from .visits import Visits, add_visit, visit_with


@dataclass(frozen=True)
class Filed:
    """How many patients and visits were added, and how many visits were `known` already."""

    patients: int
    visits: int
    known: int
    version: ProtocolVersion


def _details(person: Participant) -> PatientDetails:
    given = {name: value for name, value in person.details.items() if isinstance(value, str) or math.isfinite(value)}
    age = age_of(given)
    if isinstance(given.get("age"), int | float):
        del given["age"]
    sex = str(given.pop("sex", ""))
    first = min((visit.date for visit in person.visits if visit.date), default=None)
    return PatientDetails(person.id, age, first, sex, given)


def _digests(visit: Visit) -> set[str]:
    """A visit without gaze is known again by all else that it holds."""
    return gaze_digests(visit.trials) or {UPLOAD + digest_of(folded(visit.participant).encode() + pack(visit.trials))}


def _patient(change: Change, person: Participant, group: str) -> Patient:
    """The stored patient of that id, or a new one, labelled as the cohort says."""
    details, simulated = _details(person), person.visits[0].simulated
    patient = patient_named(change, person.id, simulated) or add_patient(change, details, simulated)
    pairs = ((patient.group, group), (folded(patient.details.sex)[:1], folded(details.sex)[:1]))
    if any(stored and new and stored != new for stored, new in pairs) and not any(
        visit_with(change, _digests(visit)) for visit in person.visits
    ):
        raise StoreError(
            f"{person.id} is already a patient with another label or sex, so this may be another person. "
            "Nothing was filed. Correct the patient or the label sheet, or give one of them another id."
        )
    if group and group != patient.group:
        set_label(change, patient, group, "Label sheet of a cohort")
    return patient


def _new_visits(
    change: Change, patient: Patient, analyses: list[Analysis], inputs: Inputs, version: str
) -> dict[str, Visit]:
    """Add the visits that the patient does not have yet, and return them by key."""
    added = {}
    for analysis in analyses:
        visit = analysis.measured.visit
        digests = _digests(visit)
        known = visit_with(change, digests)
        if not (known and known.patient == patient.key):
            key = add_visit(change, patient, visit, VisitDetails(visit.date, visit.medication, "", visit.name), digests)
            add_result(change, key, analysis, inputs, version)
            added[key] = visit
    return added


def _as_filed(opened: OpenedVisit) -> Visit:
    """The geometry that was typed for a visit goes into its trials.

    Corrections stay out of training: they are made by someone who may know the diagnosis.
    """
    trials = []
    for trial in opened.visit.trials:
        stated, own = opened.inputs.geometry, trial.recording.geometry
        geometry = stated.filled_from(own) if stated.size_px in (None, own.size_px) or not own.size_px else stated
        recording = replace(trial.recording, geometry=geometry, name="")
        trials.append(replace(trial, participant=opened.patient.key, recording=recording))
    return replace(opened.visit, participant=opened.patient.key, trials=tuple(trials))


def _participant(opened: list[OpenedVisit]) -> Participant:
    patient = opened[0].patient
    known = {"age": patient.details.age_at(opened[0].visit.date), "sex": patient.details.sex or None}
    details = {**patient.details.clinical, **{name: value for name, value in known.items() if value is not None}}
    return Participant(patient.key, patient.group != CONTROL, tuple(map(_as_filed, opened)), details)


class Cohorts(Part):
    def file(
        self,
        user: User,
        cohort: Cohort,
        source: Path | None = None,
        geometry: Geometry = Geometry(),
        mapping: ColumnMapping | None = None,
        progress: Progress = no_progress,
    ) -> Filed:
        """All or nothing. `source` is the folder or zip that the cohort was read from, for its original files."""
        people = [person for person in cohort.participants if person.visits]
        if len({folded(person.id) for person in people}) < len(people) or not people:
            raise StoreError("A cohort to file needs people with recordings, whose ids differ in more than case.")
        inputs = Inputs(cohort.protocol, geometry, mapping)
        protocol = protocol_used([trial for each in people for visit in each.visits for trial in visit.trials], inputs)
        simulated, analysed = people[0].visits[0].simulated, []
        protocol = Protocols(self._database).standing_for(protocol, simulated)
        for done, person in enumerate(people, 1):
            own = map(without_file_names, person.visits)
            analysed.append([analyze(visit, None, protocol=protocol, geometry=geometry) for visit in own])
            progress("Measuring", done, len(people))
        with gaze_files(source, inputs) as files, self._database.changing(user) as change:
            before, version = change.count(patients), filed_protocol(change, protocol, simulated)
            groups = {None: "", False: CONTROL, True: group_named(change, cohort.groups.case)}
            added: dict[str, Visit] = {}
            for done, (person, analyses) in enumerate(zip(people, analysed, strict=True), 1):
                patient = _patient(change, person, groups[person.is_case])
                added |= _new_visits(change, patient, analyses, inputs, version.key)
                progress("Filing", done, len(people))
            keep_originals(change, files, added)
            return Filed(change.count(patients) - before, len(added), sum(map(len, analysed)) - len(added), version)

    def load(self, version: str, case: str = "PD", simulated: bool = False, progress: Progress = no_progress) -> Cohort:
        """The controls and one other group, with their visits on any version of the protocol. Ids are their keys."""
        stored = Protocols(self._database)
        query = RESULTS.with_only_columns(results.c.visit, visits.c.patient, patients.c.folded).where(
            protocols.c.key == stored.get(version).protocol_key,
            results.c.newest,
            patients.c.group.in_([CONTROL, case]),
            patients.c.simulated == simulated,
        )
        with self._database.reading() as reading:
            rows = sorted(reading.rows(query), key=lambda row: row["folded"])
        by_patient: dict[str, list[OpenedVisit]] = {}
        for done, row in enumerate(rows, 1):
            by_patient.setdefault(row["patient"], []).append(Visits(self._database).open(row["visit"]))
            progress("Loading visits", done, len(rows))
        return Cohort(tuple(map(_participant, by_patient.values())), stored.load(version), Groups(CONTROL, case))
