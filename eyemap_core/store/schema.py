"""The tables. A change here needs a migration in `migrations/versions`, and its revision in `REVISION`."""

import datetime as dt
import secrets
from typing import Any

import sqlalchemy as sa
from sqlalchemy import JSON, BigInteger, Boolean, Date, Float, Integer

REVISION = "0001"


class Text(sa.TypeDecorator[str]):
    """Text without NUL, which PostgreSQL cannot hold."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return value and value.replace("\0", "\ufffd")


class Moment(sa.TypeDecorator[dt.datetime]):
    """Kept as UTC, since SQLite has no time zones."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: dt.datetime | None, dialect: sa.Dialect) -> dt.datetime | None:
        return value and value.astimezone(dt.UTC).replace(tzinfo=None)

    def process_result_value(self, value: dt.datetime | None, dialect: sa.Dialect) -> dt.datetime | None:
        return value and value.replace(tzinfo=dt.UTC)


def new_key() -> str:
    """Random, so that it says nothing of its row. The letter keeps spreadsheets from taking it for a number."""
    return f"k{secrets.token_hex(10)}"


def now() -> dt.datetime:
    return dt.datetime.now(dt.UTC)


def _column(name: str, kind: Any = Text, *constraints: Any, nullable: bool = False, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, *constraints, nullable=nullable, **options)


def _key() -> sa.Column[Any]:
    return _column("key", primary_key=True, default=new_key)


def _part_of(name: str, table: str, **options: Any) -> sa.Column[Any]:
    """A row goes when the row that it is part of goes, which is how erasure reaches everything."""
    return _column(name, Text, sa.ForeignKey(f"{table}.key", ondelete="CASCADE"), index=True, **options)


def _file(name: str, **options: Any) -> sa.Column[Any]:
    """The digest of a file in the data folder. A file that no such column names is swept away."""
    return _column(name, info={"file": True}, **options)


def _stamp() -> tuple[sa.Column[Any], ...]:
    return _column("author"), _column("at", Moment, default=now)


metadata = sa.MetaData()

# fmt: off
patients = sa.Table(
    "patients", metadata, _key(),
    _column("pseudonym"), _column("folded"), _column("simulated", Boolean),
    _column("age", Float, nullable=True), _column("age_on", Date, nullable=True), _column("sex"),
    _column("clinical", JSON), _column("group", default="", index=True),
    _column("revision", Integer, default=1), _column("added_at", Moment, default=now),
    _column("seen_at", Moment, default=now),
    sa.UniqueConstraint("simulated", "folded"), sa.Index("ix_patients_seen", "simulated", "seen_at"),
)
labels = sa.Table(
    "labels", metadata, _key(), _part_of("patient", "patients"), _column("number", Integer),
    _column("group"), _column("basis"), *_stamp(),
)
protocols = sa.Table(
    "protocols", metadata, _key(), _column("name"), _column("simulated", Boolean), _column("latest", Integer),
)
versions = sa.Table(
    "versions", metadata, _key(), _part_of("protocol_key", "protocols"), _column("number", Integer),
    _column("layout", index=True), _file("content"), *_stamp(),
)
visits = sa.Table(
    "visits", metadata, _key(), _part_of("patient", "patients"),
    _column("date", Date, nullable=True), _column("medication"), _column("eyewear"), _column("notes"),
    _file("trials"), _column("revision", Integer, default=1), _column("saved_at", Moment, default=now),
)
originals = sa.Table(
    "originals", metadata, _key(), _part_of("visit", "visits"),
    _column("name"), _column("size", BigInteger), _column("shared", Boolean), _file("content", index=True),
)
fingerprints = sa.Table(
    "fingerprints", metadata, _column("fingerprint", primary_key=True), _part_of("visit", "visits"),
)
results = sa.Table(
    "results", metadata, _key(), _part_of("visit", "visits"), _column("number", Integer),
    _column("newest", Boolean), _part_of("version", "versions"), _column("model_id", nullable=True),
    _column("fused", Float, nullable=True), _column("method", JSON), _column("content", JSON), *_stamp(),
)
reports = sa.Table(
    "reports", metadata, _key(), _part_of("result", "results"), _part_of("patient", "patients"),
    _column("number", Integer), _column("signer"), _column("comment"), _file("pdf"), *_stamp(),
)
models = sa.Table(
    "models", metadata, _key(), _column("name"), _part_of("version", "versions"), _column("simulated", Boolean),
    _file("bundle", nullable=True), *_stamp(),
)
# Whom a model holds: a mark is a person's key, or the fingerprint of a trial.
members = sa.Table(
    "members", metadata, _key(), _part_of("model_id", "models"), _column("mark", index=True),
)
activations = sa.Table(
    "activations", metadata, _key(), _part_of("model_id", "models"), _column("number", Integer),
    _column("approved_by"), _column("undone", Boolean, default=False), *_stamp(),
)
mappings = sa.Table(
    "mappings", metadata, _column("header", primary_key=True), _column("content", JSON),
)
audit = sa.Table(
    "audit", metadata, _key(), _column("action"), _column("subject", index=True), _column("detail"), *_stamp(),
    sa.Index("ix_audit_at", "at"),
)
# fmt: on
