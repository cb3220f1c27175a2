"""Results, each kept with what made it. A new result is added beside the old ones, and none is ever changed."""

import sqlalchemy as sa
from pydantic import BaseModel

from ..readers import ColumnMapping
from ..records import Analysis, Correction, DetectorSettings, Geometry, StoreError, User, Visit
from ..reports.result import result_dict
from .database import Change, Part, Reading, Row, record
from .entries import CONTROL, Inputs, PatientDetails, StoredControl, StoredResult, StoredVisit, VisitDetails
from .packed import gaze_digests
from .protocols import OUT_OF_DATE, filed_protocol, protocol_used
from .schema import fingerprints, patients, protocols, results, versions, visits

UPLOAD = "upload "
"""Starts a fingerprint that is not of gaze."""

IN_DATE_ORDER = (sa.func.coalesce(visits.c.date, sa.func.date(visits.c.saved_at)), visits.c.saved_at)
RESULTS = (
    sa.select(results, OUT_OF_DATE, patients.c.pseudonym)
    .select_from(results.join(versions).join(protocols).join(visits).join(patients))
    .order_by(*IN_DATE_ORDER, results.c.number.desc())
)


class Method(BaseModel):
    """What made a result, beside its model and protocol version."""

    settings: DetectorSettings
    geometry: Geometry
    mapping: ColumnMapping | None
    corrections: tuple[Correction, ...]


def visit_from(row: Row) -> StoredVisit:
    return record(StoredVisit, row, details=record(VisitDetails, row))


def result_from(row: Row) -> StoredResult:
    return record(StoredResult, row, content={"participant": row["pseudonym"]} | row["content"])


def has_same_gaze(reading: Reading, key: str, visit: Visit) -> bool:
    stored = reading.values(sa.select(fingerprints.c.fingerprint).filter_by(visit=key))
    return {each for each in stored if not each.startswith(UPLOAD)} == gaze_digests(visit.trials)


def add_result(change: Change, visit: str, analysis: Analysis, inputs: Inputs, version: str | None = None) -> str:
    """The patient's id is left out, since it can change, and the visit can move to another patient."""
    measured, score = analysis.measured, analysis.score
    if score.demonstration:
        raise StoreError("A demonstration result cannot be saved. Switch the demonstration off, then save.")
    content = {name: value for name, value in result_dict(analysis).items() if name != "participant"}
    method = Method(
        settings=measured.settings, geometry=inputs.geometry, mapping=inputs.mapping, corrections=measured.corrections
    )
    if version is None:
        version = filed_protocol(change, protocol_used(measured.visit.trials, inputs), measured.visit.simulated).key
    columns = {
        "version": version,
        "model_id": analysis.model.id if analysis.model else None,
        "method": method.model_dump(mode="json"),
        "content": content,
    }
    last = change.first(results.select().filter_by(visit=visit, newest=True))
    if last and all(last[name] == value for name, value in columns.items()):
        return last["key"]
    change.update(results, results.c.visit == visit, newest=False)
    number = last["number"] + 1 if last else 1
    return change.insert(results, visit=visit, number=number, newest=True, fused=score.fused, **columns)


class Results(Part):
    def add(self, user: User, visit: str, analysis: Analysis, inputs: Inputs) -> StoredResult:
        """A further result of a stored visit. If it equals the newest, that one is returned."""
        with self._database.changing(user) as change:
            row = change.get(visits, visit)
            if not has_same_gaze(change, visit, analysis.measured.visit):
                raise StoreError("This result is of other recordings than the stored visit's, so it cannot join it.")
            before = change.count(results, results.c.visit == visit)
            key = add_result(change, visit, analysis, inputs)
            if change.count(results, results.c.visit == visit) > before:
                change.log("analysed", row["patient"])
            return result_from(change.one(RESULTS.where(results.c.key == key)))

    def of(self, visit: str) -> list[StoredResult]:
        """Newest first."""
        with self._database.reading() as reading:
            return [result_from(row) for row in reading.rows(RESULTS.where(results.c.visit == visit))]

    def over_time(self, patient: str) -> list[tuple[StoredVisit, StoredResult]]:
        """Each visit with its newest result, oldest visit first."""
        with self._database.reading() as reading:
            stored = {row["key"]: visit_from(row) for row in reading.rows(visits.select().filter_by(patient=patient))}
            rows = reading.rows(RESULTS.where(visits.c.patient == patient, results.c.newest))
        return [(stored[row["visit"]], result_from(row)) for row in rows]

    def of_controls(self, version: str, simulated: bool = False, without: str | None = None) -> list[StoredControl]:
        """Each labelled control's first visit on a protocol version: later ones have had practice."""
        query = RESULTS.add_columns(visits.c.patient, visits.c.date, patients.c.age, patients.c.age_on).where(
            results.c.version == version,
            results.c.newest,
            patients.c.group == CONTROL,
            patients.c.simulated == simulated,
        )
        first: dict[str, StoredControl] = {}
        with self._database.reading() as reading:
            for row in reading.rows(query):
                age = PatientDetails(row["pseudonym"], row["age"], row["age_on"]).age_at(row["date"])
                first.setdefault(row["patient"], record(StoredControl, row, age=age))
        return [control for patient, control in first.items() if patient != without]

    def out_of_date(self, protocol_key: str) -> list[str]:
        """The visits whose newest result was made with an earlier version of the protocol."""
        query = RESULTS.with_only_columns(results.c.visit).where(protocols.c.key == protocol_key, OUT_OF_DATE)
        with self._database.reading() as reading:
            return reading.values(query.where(results.c.newest))
