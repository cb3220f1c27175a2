"""Visits: their details, their original files, and the trials that were read from those."""

from collections.abc import Mapping, Set
from dataclasses import asdict, replace

import sqlalchemy as sa

from ..readers.tidy import write_tidy
from ..records import Analysis, StoreError, User, Visit
from .database import Change, Part, Reading, record
from .entries import Inputs, OpenedVisit, Original, Patient, PatientDetails, StoredVisit, VisitDetails
from .files import digest_of
from .packed import gaze_digests, pack, unpack
from .patients import add_patient, patient_from
from .protocols import Protocols
from .results import IN_DATE_ORDER, RESULTS, UPLOAD, Method, add_result, has_same_gaze, result_from, visit_from
from .schema import fingerprints, now, originals, patients, results, visits


def visit_with(reading: Reading, digests: Set[str]) -> StoredVisit | None:
    row = reading.first(visits.select().join(fingerprints).where(fingerprints.c.fingerprint.in_(digests)))
    return visit_from(row) if row else None


def add_visit(change: Change, patient: Patient, visit: Visit, details: VisitDetails, digests: Set[str]) -> str:
    if {trial.recording.simulated for trial in visit.trials} != {patient.simulated}:
        raise StoreError("Simulated and real recordings are kept apart. Save each under a patient of its own kind.")
    if known := visit_with(change, digests):
        owner = change.get(patients, known.patient)["pseudonym"]
        advice = "" if known.patient == patient.key else " If that is the wrong patient, move it on the Patients page."
        raise StoreError(f"This recording is already saved under {owner}, since {known.saved_at:%Y-%m-%d}.{advice}")
    key = change.insert(visits, patient=patient.key, trials=change.keep(pack(visit.trials)), **asdict(details))
    for digest in digests:
        change.insert(fingerprints, fingerprint=digest, visit=key)
    change.update(patients, patients.c.key == patient.key, seen_at=now())
    change.log("imported", patient.key)
    return key


class Visits(Part):
    def save(
        self,
        user: User,
        patient: str | PatientDetails,
        details: VisitDetails,
        analysis: Analysis,
        files: Mapping[str, bytes],
        inputs: Inputs,
    ) -> StoredVisit:
        """File a visit under a patient's key, or under a new patient. Once this returns, it is on the disk."""
        visit = analysis.measured.visit
        # The same files are the same visit even if they are read in another way.
        upload = {UPLOAD + digest_of("".join(sorted(map(digest_of, files.values()))).encode())} if files else set()
        with self._database.changing(user) as change:
            if isinstance(patient, str):
                owner = patient_from(change.get(patients, patient))
            else:
                owner = add_patient(change, replace(patient, age_on=patient.age_on or details.date), visit.simulated)
            key = add_visit(change, owner, visit, details, gaze_digests(visit.trials) | upload)
            add_result(change, key, analysis, inputs)
            for name, content in files.items():
                change.insert(
                    originals, visit=key, name=name, size=len(content), shared=False, content=change.keep(content)
                )
            return visit_from(change.get(visits, key))

    def holding(self, visit: Visit) -> StoredVisit | None:
        """The stored visit that has any of these trials, whatever their files and people are called."""
        with self._database.reading() as reading:
            return visit_with(reading, gaze_digests(visit.trials))

    def is_all_of(self, key: str, visit: Visit) -> bool:
        """Whether a stored visit has exactly these trials."""
        with self._database.reading() as reading:
            return has_same_gaze(reading, key, visit)

    def of(self, patient: str) -> list[StoredVisit]:
        """Oldest first."""
        query = visits.select().filter_by(patient=patient).order_by(*IN_DATE_ORDER)
        with self._database.reading() as reading:
            return [visit_from(row) for row in reading.rows(query)]

    def open(self, key: str, result: str | None = None) -> OpenedVisit:
        """A visit ready to be analysed, with the inputs of one of its results: the newest, unless one is named."""
        which = results.c.key == result if result else results.c.newest
        with self._database.reading() as reading:
            row = reading.get(visits, key)
            patient = patient_from(reading.get(patients, row["patient"]))
            made = reading.one(RESULTS.where(results.c.visit == key, which))
            trials = unpack(self._database.files.read(row["trials"]), patient.details.pseudonym)
        method = Method.model_validate(made["method"])
        protocol = Protocols(self._database).load(made["version"])
        return OpenedVisit(
            patient,
            visit_from(row),
            Visit(patient.details.pseudonym, trials, date=row["date"], medication=row["medication"]),
            Inputs(protocol, method.geometry, method.mapping, method.corrections),
            result_from(made),
        )

    def edit(self, user: User, visit: StoredVisit, details: VisitDetails) -> None:
        with self._database.changing(user) as change:
            change.edit(visits, visit.key, visit.revision, **asdict(details))
            change.log("edited", visit.patient, "visit")
            was = visit.details.date
            if details.date and not change.count(visits, visits.c.patient == visit.patient, visits.c.date == was):
                # An age that was given with this visit belongs to its corrected date.
                own = patients.c.key == visit.patient, patients.c.age_on == was
                change.update(patients, *own, age_on=details.date, revision=patients.c.revision + 1)

    def move(self, user: User, visit: StoredVisit, patient: str | PatientDetails) -> str:
        """Put a visit that was filed wrongly under another patient, stored or new. Returns their key."""
        with self._database.changing(user) as change:
            simulated = change.get(patients, visit.patient)["simulated"]
            key = patient if isinstance(patient, str) else add_patient(change, patient, simulated).key
            if change.get(patients, key)["simulated"] != simulated:
                raise StoreError("A visit cannot move between a simulated and a real patient.")
            change.edit(visits, visit.key, visit.revision, patient=key)
            change.log("moved visit", visit.patient, f"to {key}")
            change.log("moved visit", key, f"from {visit.patient}")
            return key

    def originals(self, key: str) -> list[Original]:
        query = originals.select().filter_by(visit=key)
        with self._database.reading() as reading:
            return sorted((record(Original, row) for row in reading.rows(query)), key=lambda each: each.name)

    def table(self, user: User, key: str) -> bytes:
        """The visit's gaze as the tidy table of `eyemap convert`, which holds nobody else."""
        opened = self.open(key)
        with self._database.changing(user) as change:
            change.log("exported", opened.patient.key, "gaze table")
        with self._database.scratch() as scratch:
            write_tidy(opened.visit.trials, scratch / "gaze.csv")
            return (scratch / "gaze.csv").read_bytes()

    def original(self, user: User, key: str) -> bytes:
        """A file byte for byte."""
        query = sa.select(originals.c.content, visits.c.patient).join(visits).where(originals.c.key == key)
        with self._database.changing(user) as change:
            row = change.one(query)
            change.log("exported", row["patient"], "original file")
            return change.files.read(row["content"])
