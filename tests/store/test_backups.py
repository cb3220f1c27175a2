import errno
import shutil
import sqlite3
from contextlib import closing

import pytest

from eyemap_core.records import ReadError, StoreError
from eyemap_core.store import Location, open_store, restoring
from tests.fuzz.mutations import unzipped, zipped
from tests.store.clinic import ADMIN, NURSE, contents, places_holding, save


@pytest.fixture
def busy(store):
    for seed, pseudonym in enumerate(["Ada-1", "Ada-1", "Bo-2"]):
        visit = save(store, pseudonym, seed, age=60)
    store.patients.relabel(NURSE, store.patients.get(visit.patient), "PD", "criteria")
    store.reports.sign(NURSE, store.results.of(visit.key)[0].key, b"%PDF", "Slow.", "Dr A")
    return store


def test_backup_wipe_and_restore_gives_identical_files_and_results(busy, new_location, tmp_path):
    before, log = contents(busy), busy.audit.entries()
    backup = busy.backups.make(ADMIN, tmp_path / "other drive")
    shutil.rmtree(busy.location.folder)
    for location in (new_location(), Location(tmp_path / "always SQLite")):
        store = open_store(location)
        restored = store.restore(ADMIN, backup.path)
        assert (restored.patients, restored.visits, restored.replaced) == (2, 3, None)
        assert contents(store) == before
        assert store.audit.entries()[1:] == log


def test_a_backup_from_sqlite_restores_into_either_database(store, tmp_path):
    old = open_store(Location(tmp_path / "workstation"))
    save(old, "P1", 1)
    store.restore(ADMIN, old.backups.make(ADMIN).path)
    assert contents(store) == contents(old)


def test_a_restore_keeps_the_audit_log_and_can_be_undone(busy):
    before, backup = contents(busy), busy.backups.make(ADMIN)
    key = save(busy, "later", 9).patient
    later = contents(busy)
    replaced = busy.restore(ADMIN, backup.path).replaced
    assert contents(busy) == before
    assert [entry.action for entry in busy.audit.entries(subject=key)] == ["imported"]
    busy.restore(ADMIN, replaced)
    assert contents(busy) == later


def test_an_erased_patient_stays_erased_after_a_restore(busy):
    backup = busy.backups.make(ADMIN)
    busy.erasure.erase(ADMIN, busy.patients.named("Ada-1").key)
    restored = busy.restore(ADMIN, backup.path)
    assert (restored.patients, restored.erased_again) == (1, 1)
    assert places_holding(busy, b"Ada-1") == []


def test_a_restore_mends_a_store_whose_files_are_damaged(busy):
    before, good = contents(busy), busy.backups.make(ADMIN)
    missing, damaged, *_ = busy.database.files.folder.iterdir()
    missing.unlink()
    damaged.write_bytes(b"noise")
    assert not good.warning
    assert "(2)" in busy.backups.make(ADMIN).warning
    busy.restore(ADMIN, good.path)
    assert contents(busy) == before


def edited(tables, statement):
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
        database.deserialize(tables)
        database.execute(statement)
        return database.serialize()


def test_a_damaged_or_edited_backup_changes_nothing(busy, new_location, tmp_path):
    content, store = busy.backups.make(ADMIN).path.read_bytes(), open_store(new_location())
    save(store, "already here", 9)
    before, files = contents(store), unzipped(content)
    edits = [
        "UPDATE visits SET date = '2024-13-45'",
        "UPDATE patients SET age = 'sixty'",
        "UPDATE results SET method = '{}'",
        "UPDATE visits SET trials = (SELECT pdf FROM reports)",
        "DELETE FROM patients",
        "DROP TABLE labels",
    ]
    changes = [{"eyemap.db": edited(files["eyemap.db"], edit)} for edit in edits]
    changes += [{name: files[name][: len(files[name]) // 2]} for name in ("eyemap.db", "backup.json", max(files))]
    for bad in (content[:-99], *(zipped(files | change) for change in changes)):
        (tmp_path / "bad.zip").write_bytes(bad)
        with pytest.raises(ReadError, match="damaged"):
            store.restore(ADMIN, tmp_path / "bad.zip")
    (tmp_path / "bad.zip").write_bytes(zipped({name: files[name] for name in ("eyemap.db", "backup.json")}))
    with pytest.raises(StoreError, match="lacks files"):
        store.restore(ADMIN, tmp_path / "bad.zip")
    assert (contents(store), store.backups.all()) == (before, [])


def test_a_restore_that_cannot_erase_again_brings_nobody_back(busy, monkeypatch):
    def disk_full(change, patient):
        raise OSError(errno.ENOSPC, "No space left on device")

    backup = busy.backups.make(ADMIN)
    busy.erasure.erase(ADMIN, busy.patients.named("Ada-1").key)
    monkeypatch.setattr(restoring, "delete_patient", disk_full)
    with pytest.raises(StoreError, match="disk is full"):
        busy.restore(ADMIN, backup.path)
    assert places_holding(busy, b"Ada-1") == []


def test_a_backup_replaces_nothing_and_needs_an_administrator(store, tmp_path):
    path = store.backups.make(ADMIN, tmp_path / "monday.zip").path
    assert store.backups.make(ADMIN).path != store.backups.make(ADMIN).path
    with pytest.raises(StoreError, match="already exists"):
        store.backups.make(ADMIN, path)
    with pytest.raises(StoreError, match="Inside the data folder"):
        store.backups.make(ADMIN, store.cache_folder)
    for attempt in (lambda: store.backups.make(NURSE), lambda: store.restore(NURSE, path)):
        with pytest.raises(StoreError, match="Only an administrator"):
            attempt()
