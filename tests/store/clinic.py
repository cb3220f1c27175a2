"""Made-up visits for the store's tests, and ways to look at all that a store holds."""

import datetime as dt
import errno
import os
import zipfile
from functools import cache

import numpy as np

from eyemap_core.records import Events, Geometry, Protocol, Recording, Stimulus, Trial, User, Visit
from eyemap_core.scoring import analyze
from eyemap_core.store import Inputs, PatientDetails, VisitDetails
from eyemap_core.store.schema import metadata

ADMIN, NURSE = User("admin@clinic.example", is_admin=True), User("nurse@clinic.example")
SCREEN = Geometry(1280, 1024, 376, 301, 700)
PROTOCOL = Protocol(SCREEN, (Stimulus("page"),), "Search")
INPUTS = Inputs(PROTOCOL)


@cache
def analysis_of(seed, simulated=False, stimulus="page"):
    rng = np.random.default_rng(seed)
    events = Events.listed(300 * np.arange(30), rng.uniform(150, 280, 30), *rng.uniform(50, 950, (2, 30)))
    trial = Trial(
        "as read", stimulus, events=events, recording=Recording(geometry=Geometry(1280, 1024), simulated=simulated)
    )
    return analyze(Visit("as read", (trial,)), None, protocol=PROTOCOL)


def files_of(pseudonym, seed):
    return {f"{pseudonym}.txt": f"Subject: {pseudonym}\r\nrecording {seed}\r\n".encode() + b"\0\xff" * 500}


def save(store, pseudonym, seed, *, simulated=False, date=dt.date(2024, 3, 1), **patient):
    """Save visit number `seed` under that id, adding the patient if need be."""
    known = store.patients.named(pseudonym, simulated)
    owner = known.key if known else PatientDetails(pseudonym, **patient)
    analysis = analysis_of(seed, simulated)
    return store.visits.save(NURSE, owner, VisitDetails(date), analysis, files_of(pseudonym, seed), INPUTS)


def contents(store):
    """Every row but the audit log's, and every file."""
    with store.database.reading() as reading:
        tables = {
            name: [dict(row) for row in reading.rows(table.select().order_by(*table.primary_key))]
            for name, table in metadata.tables.items()
            if name != "audit"
        }
    return tables, {path.name: path.read_bytes() for path in store.database.files.folder.glob("*")}


def places_holding(store, needle):
    """Where these bytes are, outside backups: in any file, inside any zip, or in any row."""
    found = []
    for path in store.location.folder.rglob("*"):
        if path.is_file() and not path.is_relative_to(store.location.backups):
            parts = [str(path).encode(), path.read_bytes()]
            if zipfile.is_zipfile(path):
                with zipfile.ZipFile(path) as archive:
                    parts += map(archive.read, archive.namelist())
            found += [path for part in parts if needle in part]
    with store.database.reading() as reading:
        tables = metadata.tables.items()
        return found + [name for name, table in tables if needle in str(reading.rows(table.select())).encode()]


def fill_disk_after(flushes, monkeypatch):
    """Each file is flushed, and then its folder."""
    room = iter(range(flushes))

    def flush_or_fail(descriptor):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", flush_or_fail)


def fill(store, visits):
    """Copy the rows of a store's one visit until it has this many, two to a patient. Quicker than saving each."""
    tables = metadata.tables
    with store.database.changing(ADMIN) as change:
        row = {name: dict(change.one(tables[name].select())) for name in ("patients", "visits", "results", "audit")}
        people = [{"key": f"p{n}", "pseudonym": f"P{n:05}", "folded": f"p{n:05}"} for n in range(visits // 2)]
        copies = {
            "patients": people,
            "visits": [{"key": f"v{n}", "patient": f"p{n // 2}"} for n in range(1, visits)],
            "results": [{"key": f"r{n}", "visit": f"v{n}"} for n in range(1, visits)],
            "audit": [{"key": f"a{n}", "subject": f"p{n // 2}"} for n in range(1, visits)],
        }
        for name, changes in copies.items():
            change.connection.execute(tables[name].insert(), [row[name] | each for each in changes])
