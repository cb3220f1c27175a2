"""The store as a whole, and opening it."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from ..records import StoreError
from . import migrations
from .audit_log import AuditLog
from .backups import Backups, fresh_path, write_backup
from .cohorts import Cohorts
from .database import Database
from .erasure import Erasure, finish_purge
from .location import Location
from .mappings import Mappings
from .patients import Patients
from .protocols import Protocols
from .reanalysis import analyse_again, pooled_fixations
from .registry import Registry
from .restoring import restore
from .results import Results
from .schema import REVISION
from .signed import Reports
from .visits import Visits


class Store:
    """Safe to share between threads, and between processes that each open it."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.location = database.location
        self.scratch = database.scratch
        self.patients = Patients(database)
        self.visits = Visits(database)
        self.results = Results(database)
        self.reports = Reports(database)
        self.protocols = Protocols(database)
        self.mappings = Mappings(database)
        self.cohorts = Cohorts(database)
        self.models = Registry(database)
        self.audit = AuditLog(database)
        self.erasure = Erasure(database)
        self.backups = Backups(database)
        self.restore = partial(restore, database)
        self.analyse_again = partial(analyse_again, database)
        self.pooled_fixations = partial(pooled_fixations, database)

    @property
    def cache_folder(self) -> Path:
        return self.database.cache_folder


def open_store(location: Location | None = None) -> Store:
    """Open the store, by default the one that the environment names. It is created or migrated as needed."""
    location = location or Location.configured()
    if location.url and location.sqlite_file.exists():
        raise StoreError(
            f"{location.folder} has a database of its own, so it cannot serve PostgreSQL too. "
            "Back it up, and restore the backup with another EYEMAP_DATA_DIR."
        )
    database = Database(location)
    if _revision(database) != REVISION:
        _migrate(database)
    with suppress(StoreError):  # A full disk must not lock the clinic out. The next start tries again.
        finish_purge(database)
    return Store(database)


def _revision(database: Database) -> str | None:
    with database.reading() as reading:
        return migrations.revision_of(reading.connection)


def _migrate(database: Database) -> None:
    with database.locked("upkeep"), database.locked("writing"):
        revision = _revision(database)
        migrations.refuse_if_newer(revision, "The clinic's store")
        if revision is None and any(database.files.folder.glob("*")):
            # A new database would take every one of them for a stray.
            raise StoreError(
                f"{database.location.folder} holds recordings, but their database is missing or empty. "
                "Check EYEMAP_DATABASE_URL, or restore a backup into an empty data folder."
            )
        if revision not in (None, REVISION):
            write_backup(database, fresh_path(database.location.backups, "before-upgrade"), with_files=False)
        with database.engine.begin() as connection:
            migrations.upgrade(connection)
