"""Transactions over the database and the files together."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar

import filelock
import sqlalchemy as sa

from ..records import StoreError, User
from ..records.data_folder import cache_in, is_disk_full, private_folder, scratch_in
from . import schema
from .engines import PATIENCE_S, faults_explained, postgres_engine, sqlite_engine
from .files import Files, digest_of
from .location import Location

Record = TypeVar("Record")
Query = sa.Select[*tuple[Any, ...]]
Row = sa.RowMapping


def record(kind: type[Record], row: Mapping[Any, Any], **given: Any) -> Record:
    """A dataclass from the columns that are named as its fields."""
    return kind(**{each.name: row[each.name] for each in fields(kind) if each.name not in given}, **given)  # type: ignore[arg-type]


@dataclass
class Reading:
    """One consistent view of the tables."""

    connection: sa.Connection

    def rows(self, query: Query) -> list[Row]:
        return list(self.connection.execute(query).mappings())

    def values(self, query: Query) -> list[Any]:
        return list(self.connection.scalars(query))

    def first(self, query: Query) -> Row | None:
        return self.connection.execute(query.limit(1)).mappings().first()

    def one(self, query: Query) -> Row:
        row = self.first(query)
        if row is None:
            raise StoreError("This record is no longer in the store: it has been erased or removed. Choose another.")
        return row

    def get(self, table: sa.Table, key: str) -> Row:
        return self.one(table.select().where(table.c.key == key))

    def count(self, table: sa.FromClause, *conditions: sa.ColumnElement[bool]) -> int:
        return self.connection.execute(sa.select(sa.func.count()).select_from(table).where(*conditions)).scalar_one()

    def digests(self) -> set[str]:
        """Every file that a row names."""
        columns = [each for table in schema.metadata.tables.values() for each in table.c if each.info.get("file")]
        return {digest for column in columns for digest in self.values(sa.select(column)) if digest}


@dataclass
class Change(Reading):
    """Files reach the disk before the rows that name them are committed, so a crash leaves at most a stray file."""

    files: Files
    author: str
    new_files: list[Path] = field(default_factory=list)

    def keep(self, content: bytes) -> str:
        """Store a file, or mend a damaged copy of it, and return its digest."""
        path = self.files.path(digest_of(content))
        if not path.exists():
            self.new_files.append(path)
        elif path.read_bytes() == content:
            return path.name
        self.files.write(path.name, content)
        return path.name

    def insert(self, table: sa.Table, **values: Any) -> str:
        if "author" in table.c:
            values["author"] = self.author
        return self.connection.execute(table.insert().returning(*table.primary_key), values).scalar_one()

    def update(self, table: sa.Table, *conditions: sa.ColumnElement[bool], **values: Any) -> None:
        self.connection.execute(table.update().where(*conditions).values(values))

    def delete(self, table: sa.Table, *conditions: sa.ColumnElement[bool]) -> None:
        self.connection.execute(table.delete().where(*conditions))

    def edit(self, table: sa.Table, key: str, revision: int, **values: Any) -> None:
        """Change a row, if it is still as the user saw it."""
        if self.get(table, key)["revision"] != revision:
            raise StoreError(
                "Someone else changed this record while you had it open, so your change was not saved. "
                "Look at the record again, and repeat your change if it is still needed."
            )
        self.update(table, table.c.key == key, revision=revision + 1, **values)

    def log(self, action: str, subject: str = "", detail: str = "") -> None:
        self.insert(schema.audit, action=action, subject=subject, detail=detail)


class Database:
    """Writers take turns through a lock in the data folder, so a check made inside a change holds until it ends."""

    def __init__(self, location: Location) -> None:
        self.location = location
        self.files = Files(location.folder / "files")
        with faults_explained():
            private_folder(location.folder)
            self.engine = postgres_engine(location.url) if location.url else sqlite_engine(location.sqlite_file)
        self._locks = {
            name: filelock.FileLock(location.folder / f"{name}.lock", PATIENCE_S, mode=0o600)
            for name in ("writing", "upkeep")
        }

    @contextmanager
    def locked(self, name: str) -> Iterator[None]:
        """Hold "writing" to change anything; before it, "upkeep" to delete files, or to keep them from deletion."""
        with faults_explained():
            try:
                held = self._locks[name].acquire(poll_interval=0.01)
            except filelock.Timeout:
                raise StoreError("The store is busy with other work, such as a backup. Try again shortly.") from None
            with held:
                yield

    @contextmanager
    def reading(self) -> Iterator[Reading]:
        with faults_explained(), self.engine.connect() as connection:
            yield Reading(connection)

    @contextmanager
    def changing(self, user: User) -> Iterator[Change]:
        with self.locked("writing"), self.engine.connect() as connection:
            change, committing = Change(connection, self.files, user.name), False
            try:
                with connection.begin():
                    yield change
                    committing = True
            except BaseException as error:
                # A commit that fails for any other cause may have gone through, and then the files are needed.
                if not committing or is_disk_full(error):
                    for path in change.new_files:
                        path.unlink(missing_ok=True)
                raise

    @property
    def cache_folder(self) -> Path:
        with faults_explained():
            return cache_in(self.location.folder)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A temporary folder that erasure reaches even if a crash leaves it behind."""
        with faults_explained(), scratch_in(self.location.folder) as folder:
            yield folder


class Part:
    """One subject of the store."""

    def __init__(self, database: Database) -> None:
        self._database = database
