import datetime as dt
from dataclasses import replace

import pytest
import sqlalchemy as sa

from eyemap_core.records import StoreError
from eyemap_core.store import PatientDetails
from eyemap_core.store.schema import audit
from tests.store.clinic import ADMIN, NURSE, save


def found(store, text, **options):
    return [each.patient.details.pseudonym for each in store.patients.search(text, **options)]


def test_search_takes_text_as_typed_and_puts_an_exact_match_first(store):
    for seed, pseudonym in enumerate(["P1", "P10", "100%", "a_b", "Müller-7", "x'; DROP TABLE patients; --"]):
        save(store, pseudonym, seed)
    assert found(store, " p1 ") == ["P1", "P10"]
    assert (found(store, "%"), found(store, "_"), found(store, "MU\u0308LLER")) == (["100%"], ["a_b"], ["Müller-7"])
    assert found(store, "'") == ["x'; DROP TABLE patients; --"]
    assert found(store, "\0") == []
    assert found(store, "", limit=2, offset=4) == ["P10", "P1"]
    assert store.patients.count("1") == 3


def test_simulated_patients_are_kept_apart(store):
    real, simulated = save(store, "P1", 1), save(store, "P1", 2, simulated=True)
    assert real.patient != simulated.patient
    assert [each.patient.key for each in store.patients.search()] == [real.patient]
    with pytest.raises(StoreError, match="simulated and a real"):
        store.visits.move(NURSE, simulated, real.patient)


def test_the_second_of_two_edits_is_refused(store):
    patient = store.patients.get(save(store, "P1", 1, age=60).patient)
    store.patients.edit(NURSE, patient, replace(patient.details, sex="F", clinical={"hoehn_yahr": 2.5}))
    with pytest.raises(StoreError, match="Someone else changed"):
        store.patients.edit(ADMIN, patient, replace(patient.details, age=61))
    with pytest.raises(StoreError, match="Someone else changed"):
        store.patients.relabel(ADMIN, patient, "PD")
    assert store.patients.get(patient.key).details == PatientDetails(
        "P1", 60, dt.date(2024, 3, 1), "F", {"hoehn_yahr": 2.5}
    )


def test_an_id_cannot_be_taken_twice(store):
    save(store, "P1", 1)
    other = store.patients.get(save(store, "P2", 2).patient)
    with pytest.raises(StoreError, match="already a patient P1"):
        store.patients.edit(NURSE, other, PatientDetails(" p1"))


@pytest.mark.parametrize(
    "fields", [{"pseudonym": " "}, {"pseudonym": "x" * 81}, {"pseudonym": "a\u200b"}, {"age": 1958}]
)
def test_impossible_details_are_refused(fields):
    with pytest.raises(StoreError):
        PatientDetails(**{"pseudonym": "P1"} | fields)


def test_age_moves_with_the_visit():
    details = PatientDetails("P1", 60, dt.date(2020, 6, 1))
    assert [details.age_at(date) for date in (None, dt.date(2020, 8, 1), dt.date(2025, 5, 20))] == [60, 60, 65]


def test_labels_keep_their_history_and_one_spelling(store):
    key = save(store, "P1", 1).patient
    for group in ("Healthy volunteer", "Parkinson's", "Essential tremor"):
        store.patients.relabel(NURSE, store.patients.get(key), group, basis=f"seen as {group}")
    labels = store.patients.labels(key)
    assert [label.group for label in labels] == ["Essential tremor", "PD", "HC"]
    assert (labels[1].basis, labels[1].author) == ("seen as Parkinson's", NURSE.name)
    assert store.patients.groups() == {"Essential tremor": 1}


def test_the_audit_log_says_who_did_what_by_key(store):
    key = save(store, "Patient-Q7", 1).patient
    for user in (NURSE, NURSE, ADMIN):
        store.audit.viewed(user, key)
    store.patients.relabel(ADMIN, store.patients.get(key), "PD")
    entries = store.audit.entries(subject=key)
    assert sorted((entry.action, entry.author) for entry in entries) == [
        ("imported", NURSE.name),
        ("relabelled", ADMIN.name),
        ("viewed", ADMIN.name),
        ("viewed", NURSE.name),
    ]
    assert abs(entries[0].at - dt.datetime.now(dt.UTC)) < dt.timedelta(minutes=10)
    assert "Q7" not in str(store.audit.entries())


def test_the_database_itself_keeps_the_audit_log_append_only(store):
    store.audit.record(ADMIN, "trained")
    for statement in (audit.delete(), audit.update().values(author="nobody")):
        with pytest.raises(sa.exc.DBAPIError, match="append-only"), store.database.engine.begin() as connection:
            connection.execute(statement)


def test_the_last_change_moves_with_the_records_and_not_with_a_look(store):
    assert store.audit.last_change() == ""
    key = save(store, "P1", 1).patient
    saved = store.audit.last_change()
    store.audit.viewed(NURSE, key)
    assert store.audit.last_change() == saved != ""
    store.patients.relabel(NURSE, store.patients.get(key), "PD")
    assert store.audit.last_change() != saved
