"""A backup is one zip: a manifest, the tables as an SQLite file whichever database holds them, and the files."""

import datetime as dt
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa
from pydantic import AwareDatetime, BaseModel

from ..readers.sources import UNPACKING_FAULTS
from ..records import Progress, StoreError, User, no_progress
from ..records.data_folder import private_folder
from . import migrations
from .database import Database, Part, Reading
from .engines import sqlite_engine
from .files import written_whole
from .schema import audit, now, patients

MANIFEST, TABLES, FILES = "backup.json", "eyemap.db", "files"
_ROWS_AT_ONCE = 500
_MAX_MANIFEST_BYTES = 100_000_000


class Manifest(BaseModel):
    """`patients` are keys. `lost` are files that were already missing or damaged in the store."""

    made_at: AwareDatetime
    patients: set[str]
    lost: set[str]


@dataclass(frozen=True)
class Backup:
    """`manifest` is None if the file is not where it was written, as when its drive is unplugged."""

    path: Path
    made_at: dt.datetime
    manifest: Manifest | None

    @property
    def warning(self) -> str:
        if not (self.manifest and self.manifest.lost):
            return ""
        return (
            f"The backup lacks files that are missing or damaged in the store ({len(self.manifest.lost)}). "
            "Check the disk, and keep your earlier backups."
        )


def manifest_of(archive: zipfile.ZipFile) -> Manifest:
    if MANIFEST not in archive.namelist():
        raise zipfile.BadZipFile
    with archive.open(MANIFEST) as file:
        return Manifest.model_validate_json(file.read(_MAX_MANIFEST_BYTES))


def copy_rows(source: sa.Connection, target: sa.Connection, table: sa.Table, *, known: set[str] | None = None) -> None:
    """Copy a table, but for the rows whose keys are `known`."""
    for rows in source.execute(table.select().execution_options(yield_per=_ROWS_AT_ONCE)).mappings().partitions():
        if new := [dict(row) for row in rows if not known or row["key"] not in known]:
            target.execute(table.insert(), new)


def _snapshot(database: Database, path: Path, with_files: bool) -> tuple[set[str], set[str]]:
    """Copy the tables as they are, even if an older EyeMap made them. Returns the patients' keys and the files."""
    with database.reading() as reading, sqlite_engine(path).begin() as copy:
        migrations.upgrade(copy, migrations.revision_of(reading.connection) or "head")
        tables = sa.MetaData()
        tables.reflect(reading.connection, only=sorted(set(sa.inspect(copy).get_table_names()) - {"alembic_version"}))
        for table in tables.sorted_tables:
            copy_rows(reading.connection, copy, table)
        return set(reading.values(sa.select(patients.c.key))), reading.digests() if with_files else set()


def write_backup(database: Database, path: Path, progress: Progress = no_progress, with_files: bool = True) -> Backup:
    with database.locked("upkeep"), database.scratch() as scratch:
        keys, digests = _snapshot(database, scratch / TABLES, with_files)
        manifest = Manifest(made_at=now(), patients=keys, lost=set())
        with written_whole(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.write(scratch / TABLES, TABLES)
            for done, digest in enumerate(sorted(digests), 1):
                try:
                    archive.writestr(f"{FILES}/{digest}", database.files.read(digest))
                except StoreError:
                    manifest.lost.add(digest)
                progress("Backing up", done, len(digests))
            archive.writestr(MANIFEST, manifest.model_dump_json())
    return Backup(path, manifest.made_at, manifest)


def fresh_path(folder: Path, occasion: str = "") -> Path:
    stem = f"eyemap-{now().astimezone():%Y-%m-%d-%H%M%S}{occasion and '-'}{occasion}"
    taken = len(list(private_folder(folder).glob(f"{stem}*")))
    return folder / (f"{stem}-{taken + 1}.zip" if taken else f"{stem}.zip")


def known_backups(reading: Reading, folder: Path) -> list[Backup]:
    """Those in the data folder, and those that were written elsewhere; newest first."""
    logged = {Path(row["detail"]): row["at"] for row in reading.rows(audit.select().filter_by(action="backed up"))}
    found = {path: Backup(path, at, None) for path, at in logged.items() if path.parent != folder}
    for path in {*logged, *folder.glob("*.zip")}:
        with suppress(*UNPACKING_FAULTS), zipfile.ZipFile(path) as archive:
            manifest = manifest_of(archive)
            found[path] = Backup(path, manifest.made_at, manifest)
    return sorted(found.values(), key=lambda backup: backup.made_at, reverse=True)


class Backups(Part):
    def make(self, user: User, path: Path | None = None, progress: Progress = no_progress) -> Backup:
        """Write a new .zip file at `path`, or into that folder; by default, into the data folder's `backups`."""
        user.must_be_admin("make a backup")
        location = self._database.location
        with self._database.locked("upkeep"):
            path = (path or location.backups).expanduser().resolve()
            if path.is_relative_to(location.folder) and not path.is_relative_to(location.backups):
                raise StoreError(f"Inside the data folder, backups go in {location.backups}. Choose another place.")
            if path.suffix.lower() != ".zip":
                path = fresh_path(path)
            if path.exists():
                raise StoreError(f"{path} already exists, and a backup replaces nothing. Choose another name.")
            private_folder(path.parent)
            backup = write_backup(self._database, path, progress)
            try:
                with self._database.changing(user) as change:
                    change.log("backed up", detail=str(path))
            except StoreError:
                path.unlink()  # An erasure could not name a backup that is not in the log.
                raise
        return backup

    def all(self) -> list[Backup]:
        with self._database.reading() as reading:
            return known_backups(reading, self._database.location.backups)
