"""Putting a backup in place of what the store holds."""

import re
import shutil
import zipfile
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa

from ..records import Progress, StoreError, User, no_progress
from ..records.data_folder import is_disk_full
from . import migrations
from .archives import damage_refused, damaged
from .backups import FILES, TABLES, copy_rows, fresh_path, manifest_of, write_backup
from .database import Change, Database, Reading
from .engines import sqlite_engine
from .erasure import delete_patient, purging
from .files import digest_of
from .schema import audit, metadata, patients, protocols, visits
from .soundness import has_sound_files, has_sound_rows

_WHAT = "a backup"
_MAX_FILE_BYTES = 4 * 1024**3


@dataclass(frozen=True)
class Restored:
    """`replaced` is a backup of what the store held before, if it held anything."""

    patients: int
    visits: int
    erased_again: int
    replaced: Path | None

    @property
    def summary(self) -> str:
        erased = f" Erased since the backup, and so left out: {self.erased_again}." if self.erased_again else ""
        replaced = f" What the store held before is in {self.replaced}" if self.replaced else ""
        return f"Restored. Patients: {self.patients:,}. Visits: {self.visits:,}.{erased}{replaced}"


def restore(database: Database, user: User, path: Path, progress: Progress = no_progress) -> Restored:
    """All or nothing. The audit log keeps its own entries, and whoever it shows as erased stays erased."""
    user.must_be_admin("restore a backup")
    if not path.is_file():
        raise StoreError(f"There is no file {path}. Give the backup's zip file.")
    with purging(database), database.locked("writing"), database.scratch() as scratch:
        with damage_refused(_WHAT), zipfile.ZipFile(path) as archive:
            lost = manifest_of(archive).lost
            _unpack_tables(archive, scratch)
        with _upgraded(scratch / TABLES).connect() as connection, database.changing(user) as change:
            backup = Reading(connection)
            if not has_sound_rows(backup):
                raise damaged(_WHAT)
            _restore_files(path, backup.digests() - lost, change, progress)
            if not has_sound_files(backup, change.files, lost):
                raise damaged(_WHAT)
            replaced = None
            if change.count(patients) or change.count(protocols):
                replaced = write_backup(database, fresh_path(database.location.backups, "before-restore")).path
            erased = _replace_rows(connection, change)
            change.log("restored", detail=str(path.resolve()))
            for key in erased:
                delete_patient(change, key)
            return Restored(change.count(patients), change.count(visits), len(erased), replaced)


def _unpack_tables(archive: zipfile.ZipFile, scratch: Path) -> None:
    sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
    if TABLES not in sizes or any(size > _MAX_FILE_BYTES for name, size in sizes.items() if name != TABLES):
        raise damaged(_WHAT)
    if (needed := sum(sizes.values())) > shutil.disk_usage(scratch).free:
        raise StoreError(f"The disk is too full: the backup needs {needed / 1e6:,.1f} MB. Free some space first.")
    archive.extract(TABLES, scratch)


def _upgraded(tables: Path) -> sa.Engine:
    """The backup's tables, brought up to this version."""
    engine = sqlite_engine(tables)
    try:
        with engine.begin() as connection:
            revision = migrations.revision_of(connection)
            migrations.refuse_if_newer(revision, "This backup")
            checks = (connection.exec_driver_sql(f"PRAGMA {each}_check") for each in ("integrity", "foreign_key"))
            if not revision or [each.scalar() for each in checks] != ["ok", None]:
                raise damaged(_WHAT)
            migrations.upgrade(connection)
    except (sa.exc.DBAPIError, UnicodeDecodeError) as fault:
        if is_disk_full(fault):
            raise
        raise damaged(_WHAT) from None
    return engine


def _restore_files(path: Path, digests: set[str], change: Change, progress: Progress) -> None:
    """A backup made before a migration has no files, and relies on those in the data folder."""
    with zipfile.ZipFile(path) as archive:
        names = set(archive.namelist())
        for done, digest in enumerate(digests, 1):
            if not re.fullmatch("[0-9a-f]{64}", digest):
                raise damaged(_WHAT)
            if f"{FILES}/{digest}" in names:
                with damage_refused(_WHAT):
                    content = archive.read(f"{FILES}/{digest}")
                if digest_of(content) != digest:
                    raise damaged(_WHAT)
                change.keep(content)
            elif not change.files.path(digest).exists():
                raise StoreError("This backup lacks files that its visits need, so it was not used. Choose a full one.")
            progress("Restoring", done, len(digests))


def _replace_rows(backup: sa.Connection, change: Change) -> list[str]:
    """Returns the keys of the patients who have come back, though they were erased."""
    tables = [table for table in metadata.sorted_tables if table is not audit]
    for table in reversed(tables):
        change.delete(table)
    for table in tables:
        copy_rows(backup, change.connection, table)
    copy_rows(backup, change.connection, audit, known=set(change.values(sa.select(audit.c.key))))
    erased = sa.select(audit.c.subject).where(audit.c.action == "erased")
    return change.values(sa.select(patients.c.key).where(patients.c.key.in_(erased)))
