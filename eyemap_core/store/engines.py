"""What differs between SQLite and PostgreSQL."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import pydantic_core
import sqlalchemy as sa

from ..records import StoreError
from ..records.data_folder import is_disk_full

PATIENCE_S = 120
_OPTIONS: dict[str, Any] = {
    "hide_parameters": True,  # They would carry patient ids into the server's log.
    "json_serializer": lambda value: pydantic_core.to_json(value, inf_nan_mode="null").decode(),
}


def sqlite_engine(path: Path) -> sa.Engine:
    """With the default rollback journal: a write-ahead log would keep erased rows, and fails on a network drive."""
    if not path.exists():
        path.touch(0o600)

    def connect() -> sqlite3.Connection:
        connection = sqlite3.connect(path, timeout=PATIENCE_S, isolation_level=None)
        try:
            connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = EXTRA")
        except Exception:
            connection.close()  # Or Windows would not let a damaged file be deleted or moved aside.
            raise
        return connection

    engine = sa.create_engine("sqlite://", creator=connect, poolclass=sa.NullPool, **_OPTIONS)
    # Python's driver would begin no transaction for a read or a change of schema.
    sa.event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
    return engine


def postgres_engine(url: str) -> sa.Engine:
    try:
        parsed = sa.make_url(url)
        if parsed.get_backend_name() not in {"postgresql", "postgres"}:
            raise ValueError
        return sa.create_engine(
            parsed.set(drivername="postgresql+psycopg"),
            isolation_level="REPEATABLE READ",
            pool_pre_ping=True,
            **_OPTIONS,
        )
    except (sa.exc.ArgumentError, ValueError):
        raise StoreError("EYEMAP_DATABASE_URL should look like postgresql://user:password@host/database.") from None
    except ImportError:
        raise StoreError('PostgreSQL needs its driver: pip install "psycopg[binary]".') from None


def vacuum(engine: sa.Engine) -> None:
    """Write the database afresh, so that deleted rows leave no trace in it."""
    if engine.name == "sqlite":
        with closing(engine.raw_connection()) as raw:
            raw.cursor().execute("VACUUM")
        return
    quote = engine.dialect.identifier_preparer.quote
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        tables = ", ".join(map(quote, sa.inspect(connection).get_table_names()))
        connection.exec_driver_sql(f"VACUUM (FULL, ANALYZE) {tables}")


@contextmanager
def faults_explained() -> Iterator[None]:
    """Turn a failing disk or database into a refusal."""
    try:
        yield
    except (OSError, sqlite3.Error, sa.exc.DBAPIError) as error:
        if is_disk_full(error):
            raise StoreError("The disk is full, so this was not done. Free some space and try again.") from None
        reason = str(getattr(error, "orig", error)).partition("\n")[0].rstrip(".")  # Later lines quote the row.
        raise StoreError(
            f"The clinic's records could not be used: {reason}. Check the data folder and the database, then try again."
        ) from None
