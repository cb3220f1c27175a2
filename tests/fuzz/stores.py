"""What comes into the store from elsewhere: bundles and backups. Digests are put right after the damage."""

import json
import sqlite3
import tempfile
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path

import numpy as np

from eyemap_core.cohorts.simulator import draw_person, simulate_visit
from eyemap_core.records import EyeMapError
from eyemap_core.scoring import analyze, load_model
from eyemap_core.scoring.reference import load_reference, standings
from eyemap_core.store import Location, open_store
from eyemap_core.store.files import digest_of
from tests.fuzz import mutations
from tests.store.clinic import ADMIN, contents, save

_RELEASE = Path(__file__).parents[1] / "fixtures" / "0.1.0"
_DEMO = Path(__file__).parents[2] / "models" / "demo"
_SQL_VALUES = [
    None,
    0,
    -1,
    2,
    0.5,
    1e300,
    2**63 - 1,
    "",
    "x",
    "é\0",
    "{}",
    "[]",
    "null",
    "2024-13-45",
    "0" * 64,
    b"\xff",
]


@cache
def _originals():
    """A store with one patient, and the backup of another."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        save(open_store(Location(folder / "own")), "already here", 1)
        other = mutations.write(mutations.unzipped((_RELEASE / "store.zip").read_bytes()), folder / "other")
        backup = open_store(Location(other)).backups.make(ADMIN).path
        return mutations.read(folder / "own"), mutations.unzipped(backup.read_bytes())


@contextmanager
def _store_unchanged_if_refused(folder):
    store = open_store(Location(mutations.write(_originals()[0], folder / "store")))
    before = contents(store), store.audit.entries()
    try:
        yield store
    except EyeMapError:
        assert (contents(store), store.audit.entries()) == before and not any(store.cache_folder.iterdir())
        raise


@cache
def _bundles():
    return mutations.unzipped((_RELEASE / "bundle.zip").read_bytes()), mutations.read(_DEMO)


@cache
def _visit():
    rng = np.random.default_rng(1)
    return simulate_visit("NEW-1", draw_person(rng, True), rng, rate_hz=60)


def _damaged_bundle(rng):
    whole = _bundles()[rng.random() < 0.25]
    files = mutations.members(whole, rng, [*whole, *["manifest.json"] * 6, *["evaluation.json"] * 2])
    if files.get("manifest.json") == whole["manifest.json"]:
        manifest = json.loads(whole["manifest.json"])
        manifest["files"] = {name: digest_of(files[name]) for name in manifest["files"] if name in files}
        files["manifest.json"] = json.dumps(manifest).encode()
    return files


def bundle(rng, folder):
    files = _damaged_bundle(rng)
    if rng.random() < 0.6:
        model = load_model(mutations.write(files, folder / "model"))
    else:
        content = mutations.container(mutations.zipped(_bundles()[0]), rng) if rng.random() < 0.3 else None
        with _store_unchanged_if_refused(folder) as store:
            stored = store.models.add_archive(ADMIN, content or mutations.zipped(files), "Imported")
        model = store.models.load(stored.id)
    analysis = analyze(_visit(), model)
    score, summary = analysis.score, analysis.model
    assert score.reason if score.fused is None else 0 <= score.fused <= 1
    assert all(
        0 <= each <= 1 for stream in score.streams for each in (stream.probability, *stream.by_stimulus.values())
    )
    assert all(0 <= each.value <= 1 for each in (summary.auc, summary.sensitivity, summary.specificity))
    assert min(summary.n_cases, summary.n_controls) > 0
    standings(analysis.measured, load_reference(model.path), age=60)


def _edit_tables(database, files, rng):
    """As with a database browser: a cell, a row, a column or a table. Or a file, under its new digest."""
    names = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY 1")]
    table = rng.choice([name for name in names if database.execute(f"SELECT 1 FROM {name}").fetchone()])
    column = f'"{rng.choice(database.execute(f"PRAGMA table_info({table})").fetchall())[1]}"'
    cells = database.execute(f"SELECT rowid, {column} FROM {table} ORDER BY 1").fetchall()
    (row, old), new = rng.choice(cells), rng.choice([*_SQL_VALUES, rng.choice(cells)[1]])
    if rng.random() < 0.2:
        drops = [f"DROP TABLE {table}", f"ALTER TABLE {table} DROP COLUMN {column}", f"DELETE FROM {table}"]
        database.execute(rng.choice([*drops, f"DELETE FROM {table} WHERE rowid = {row}"]))
        return
    if f"files/{old}" in files:
        content = files[f"files/{old}"]
        kind = "json" if content.startswith(b"{") else "safetensors" if content[8:9] == b"{" else "png"
        content = mutations.damaged(kind, content, rng)
        files[f"files/{(new := digest_of(content))}"] = content
    elif str(old).startswith("{") and rng.random() < 0.7:
        new = json.dumps(mutations.tree(json.loads(old), rng))
    database.execute(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", (new, row))


def _damaged_backup(rng):
    files, draw = dict(_originals()[1]), rng.random()
    if draw < 0.1:
        return mutations.container(mutations.zipped(files), rng)
    if draw < 0.2:
        return mutations.zipped(mutations.members(files, rng, [*files, *["backup.json"] * 6]))
    if draw < 0.35:
        tables = bytearray(files["eyemap.db"])
        for at in rng.sample(np.flatnonzero(tables).tolist(), rng.choice([1, 3, 20])):
            tables[at] = rng.randrange(256)
        return mutations.zipped(files | {"eyemap.db": bytes(tables)})
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
        database.deserialize(files["eyemap.db"])
        for (trigger,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'").fetchall():
            database.execute(f"DROP TRIGGER {trigger}")
        with suppress(sqlite3.DatabaseError):
            _edit_tables(database, files, rng)
        return mutations.zipped(files | {"eyemap.db": database.serialize()})


def backup(rng, folder):
    (folder / "backup.zip").write_bytes(_damaged_backup(rng))
    with _store_unchanged_if_refused(folder) as store:
        store.restore(ADMIN, folder / "backup.zip")
    store.audit.entries(), store.backups.all(), store.models.all()
    for version in store.protocols.current():
        store.protocols.load(version.key), store.models.history(version.protocol_key, simulated=True)
    for listed in (*store.patients.search(), *store.patients.search(simulated=True)):
        store.patients.labels(listed.patient.key), store.results.over_time(listed.patient.key)
        for visit in store.visits.of(listed.patient.key):
            store.visits.open(visit.key), store.visits.originals(visit.key), store.reports.of(visit.key)
