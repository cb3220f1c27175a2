"""Patients, their details, and their labels with the history of each."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

import sqlalchemy as sa

from ..cohorts.labels import diagnosis_key
from ..records import StoreError, User
from .database import Change, Part, Reading, Row, record
from .entries import CONTROL, Label, Patient, PatientDetails, checked_name, folded
from .schema import labels, patients, visits

_USUAL_GROUPS = {"control": CONTROL, "pd": "PD"}
_KEYS_PER_QUERY = 500


@dataclass(frozen=True)
class Listed:
    patient: Patient
    visits: int
    last_visit: dt.date | None


def patient_from(row: Row) -> Patient:
    return record(Patient, row, details=record(PatientDetails, row))


def patient_named(reading: Reading, pseudonym: str, simulated: bool) -> Patient | None:
    row = reading.first(patients.select().filter_by(folded=folded(pseudonym), simulated=simulated))
    return patient_from(row) if row else None


def add_patient(change: Change, details: PatientDetails, simulated: bool) -> Patient:
    key = change.insert(patients, simulated=simulated, **_columns(change, details, simulated))
    return patient_from(change.get(patients, key))


def _columns(reading: Reading, details: PatientDetails, simulated: bool, key: str = "") -> dict[str, Any]:
    other = patient_named(reading, details.pseudonym, simulated)
    if other and other.key != key:
        raise StoreError(f"There is already a patient {other.details.pseudonym}. Choose them, or use another id.")
    return asdict(details) | {"folded": folded(details.pseudonym)}


def group_named(reading: Reading, name: str) -> str:
    """The spelling already in use, so that "pd" does not start a second group beside "PD"."""
    if usual := _USUAL_GROUPS.get(diagnosis_key(name)):
        return usual
    known = {folded(each): each for each in ("", *reading.values(sa.select(patients.c.group).distinct()))}
    return known[folded(name)] if folded(name) in known else checked_name(name, "the group's name")


def set_label(change: Change, patient: Patient, group: str, basis: str) -> None:
    change.edit(patients, patient.key, patient.revision, group=group)
    number = change.count(labels, labels.c.patient == patient.key) + 1
    change.insert(labels, patient=patient.key, number=number, group=group, basis=basis)
    change.log("relabelled", patient.key)


def _matching(text: str, simulated: bool) -> tuple[sa.ColumnElement[bool], ...]:
    return patients.c.simulated == simulated, patients.c.folded.contains(folded(text), autoescape=True)


class Patients(Part):
    """Simulated patients are kept apart: they have ids of their own, and no list holds both kinds."""

    def search(self, text: str = "", simulated: bool = False, limit: int = 50, offset: int = 0) -> list[Listed]:
        """Patients whose id contains `text`: an exact match first, then those most recently filed."""
        exact_first = [(patients.c.folded == folded(text)).desc()] if text else []
        query = patients.select().where(*_matching(text, simulated))
        query = query.order_by(*exact_first, patients.c.seen_at.desc(), patients.c.folded).limit(limit).offset(offset)
        tally = sa.select(visits.c.patient, sa.func.count().label("visits"), sa.func.max(visits.c.date).label("last"))
        with self._database.reading() as reading:
            found = [patient_from(row) for row in reading.rows(query)]
            tally = tally.where(visits.c.patient.in_([each.key for each in found])).group_by(visits.c.patient)
            seen = {row["patient"]: (row["visits"], row["last"]) for row in reading.rows(tally)}
        return [Listed(each, *seen.get(each.key, (0, None))) for each in found]

    def count(self, text: str = "", simulated: bool = False) -> int:
        with self._database.reading() as reading:
            return reading.count(patients, *_matching(text, simulated))

    def get(self, key: str) -> Patient:
        with self._database.reading() as reading:
            return patient_from(reading.get(patients, key))

    def named(self, pseudonym: str, simulated: bool = False) -> Patient | None:
        with self._database.reading() as reading:
            return patient_named(reading, pseudonym, simulated)

    def pseudonyms(self, keys: Iterable[str]) -> dict[str, str]:
        """The id of each key that belongs to a stored patient."""
        wanted, query = list(set(keys)), sa.select(patients.c.key, patients.c.pseudonym)
        with self._database.reading() as reading:
            return {
                row["key"]: row["pseudonym"]
                for start in range(0, len(wanted), _KEYS_PER_QUERY)
                for row in reading.rows(query.where(patients.c.key.in_(wanted[start : start + _KEYS_PER_QUERY])))
            }

    def edit(self, user: User, patient: Patient, details: PatientDetails) -> None:
        with self._database.changing(user) as change:
            columns = _columns(change, details, patient.simulated, patient.key)
            change.edit(patients, patient.key, patient.revision, **columns)
            change.log("edited", patient.key, "details")

    def relabel(self, user: User, patient: Patient, group: str, basis: str = "") -> None:
        """`basis` says how the diagnosis was made. An empty group takes the label away."""
        with self._database.changing(user) as change:
            set_label(change, patient, group_named(change, group), basis)

    def labels(self, key: str) -> list[Label]:
        """Newest first."""
        query = labels.select().filter_by(patient=key).order_by(labels.c.number.desc())
        with self._database.reading() as reading:
            return [record(Label, row) for row in reading.rows(query)]

    def groups(self, simulated: bool = False) -> dict[str, int]:
        """How many patients each group has."""
        query = sa.select(patients.c.group, sa.func.count().label("size")).filter_by(simulated=simulated)
        with self._database.reading() as reading:
            rows = reading.rows(query.group_by(patients.c.group).order_by(patients.c.group))
        return {row["group"]: row["size"] for row in rows if row["group"]}
