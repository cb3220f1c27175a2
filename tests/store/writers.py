"""Processes that write to a store. They start from a server that has the imports done, where the system has one."""

import multiprocessing

from eyemap_core.records import StoreError
from eyemap_core.store import VisitDetails, open_store
from tests.store.clinic import NURSE, analysis_of, save

if "forkserver" in multiprocessing.get_all_start_methods():
    PROCESSES = multiprocessing.get_context("forkserver")
    PROCESSES.set_forkserver_preload(
        [__name__, "psycopg", "sqlalchemy.dialects.postgresql", "alembic.command", "pytest"]
    )
else:
    PROCESSES = multiprocessing.get_context("spawn")
analysis_of(0)


def keep_saving(location, first_seed, pipe):
    """Send each seed as its save begins, and again once it is confirmed."""
    store = open_store(location)
    for seed in range(first_seed, first_seed + 1000):
        analysis_of(seed)
        pipe.send(seed)
        save(store, f"P{seed}", seed)
        pipe.send(seed)


def save_and_append(location, writer, count, start):
    """Save visits of one's own, and after each add a word to the notes of a visit that all the writers share."""
    start.wait()
    store = open_store(location)
    try:
        save(store, "shared", 0)
    except StoreError as error:
        assert "already" in str(error)
    for seed in range(writer * 100, writer * 100 + count):
        save(store, f"P{writer}", seed)
        while not _appended(store, f" {seed}"):
            pass


def _appended(store, word):
    (visit,) = store.visits.of(store.patients.named("shared").key)
    try:
        store.visits.edit(NURSE, visit, VisitDetails(notes=visit.details.notes + word))
    except StoreError as error:
        assert "Someone else changed" in str(error)
        return False
    return True
