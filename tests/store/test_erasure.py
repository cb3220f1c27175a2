import errno
import os

import pytest

from eyemap_core.records import StoreError
from eyemap_core.store import VisitDetails, erasure, open_store
from tests.store.clinic import ADMIN, NURSE, analysis_of, contents, places_holding, save

ID = "Zed-4711"


def gaze_of(seed):
    return analysis_of(seed).measured.visit.trials[0].events.x_px.tobytes()


def test_nothing_of_an_erased_patient_is_left_and_others_are_untouched(store):
    save(store, "other", 1)
    before = contents(store)
    visit = save(store, ID, 2)
    save(store, ID, 3)
    store.visits.edit(NURSE, visit, VisitDetails(notes=f"{ID} was tired"))
    store.patients.relabel(NURSE, store.patients.get(visit.patient), "PD", f"letter about {ID}")
    store.reports.sign(NURSE, store.results.of(visit.key)[0].key, f"%PDF {ID}".encode(), ID, "Dr A")
    (store.cache_folder / "arrays.npy").write_bytes(gaze_of(2))
    (store.database.files.folder / "left by a crash.partial").write_text(ID)
    traces = [ID.encode(), ID.lower().encode(), gaze_of(2), gaze_of(3)]
    assert all(places_holding(store, trace) for trace in traces)

    assert store.erasure.erase(ADMIN, visit.patient).visits == 2

    assert [places_holding(store, trace) for trace in traces] == [[]] * 4
    assert contents(store) == before
    assert store.audit.entries(subject=visit.patient, action="erased")[0].author == ADMIN.name
    with pytest.raises(StoreError, match="no longer in the store"):
        store.audit.viewed(NURSE, visit.patient)


def test_the_backups_that_still_hold_the_patient_are_named(store, tmp_path):
    store.backups.make(ADMIN)
    store.backups.make(ADMIN, tmp_path / "too early.zip").path.unlink()
    key = save(store, ID, 1).patient
    inside, outside, unplugged, deleted = (
        store.backups.make(ADMIN, path).path for path in (None, tmp_path / "usb", tmp_path / "gone.zip", None)
    )
    unplugged.unlink()
    deleted.unlink()
    named = {backup.path: backup.manifest is not None for backup in store.erasure.erase(ADMIN, key).backups}
    assert named == {inside: True, outside: True, unplugged: False}


def test_an_erasure_that_was_cut_short_is_finished_at_the_next_start(store, monkeypatch):
    key = save(store, ID, 1).patient
    with monkeypatch.context() as patch:
        patch.setattr(erasure, "finish_purge", lambda database: None)
        store.erasure.erase(ADMIN, key)
    assert places_holding(store, ID.encode())
    assert places_holding(open_store(store.location), ID.encode()) == []


def test_a_wipe_that_fails_is_said_and_locks_nobody_out(store, monkeypatch):
    def disk_full(engine):
        raise OSError(errno.ENOSPC, "No space left on device")

    key = save(store, ID, 1).patient
    with monkeypatch.context() as patch:
        patch.setattr(erasure, "vacuum", disk_full)
        with pytest.raises(StoreError, match="This was done, but"):
            store.erasure.erase(ADMIN, key)
        assert open_store(store.location).patients.count() == 0
    assert not list(open_store(store.location).location.folder.glob("*.unfinished"))


def test_erasure_waits_for_a_file_that_windows_will_not_delete_while_open(store, monkeypatch):
    key, delete, refusals = save(store, ID, 1).patient, os.unlink, [PermissionError()] * 2

    def unlink(path, **options):
        if str(path).endswith("log.txt") and refusals:
            raise refusals.pop()
        delete(path, **options)

    (store.cache_folder / "log.txt").write_text(ID)
    monkeypatch.setattr(os, "unlink", unlink)
    store.erasure.erase(ADMIN, key)
    assert not refusals and places_holding(store, ID.encode()) == []


def test_no_more_is_erased_than_was_agreed_to_by_an_administrator(store):
    key = save(store, ID, 1).patient
    agreed = store.erasure.reach(key)
    with pytest.raises(StoreError, match="Only an administrator"):
        store.erasure.erase(NURSE, key)
    save(store, ID, 2)
    with pytest.raises(StoreError, match="gained a visit"):
        store.erasure.erase(ADMIN, key, agreed)
    assert len(store.visits.of(key)) == 2
