"""The first tables. A migration spells them out, since schema.py will move on."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_REFUSAL = "The audit log is append-only"


def _column(name: str, kind: Any = sa.Text, nullable: bool = False, index: bool = False) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=nullable, index=index)


def _part_of(name: str, table: str) -> sa.Column[Any]:
    return sa.Column(name, sa.Text, sa.ForeignKey(f"{table}.key", ondelete="CASCADE"), nullable=False, index=True)


def upgrade() -> None:
    # fmt: off
    op.create_table(
        "audit", sa.Column("key", sa.Text, primary_key=True), _column("action"), _column("subject", index=True),
        _column("detail"), _column("author"), _column("at", sa.DateTime), sa.Index("ix_audit_at", "at"),
    )
    op.create_table(
        "mappings", sa.Column("header", sa.Text, primary_key=True), _column("content", sa.JSON),
    )
    op.create_table(
        "patients", sa.Column("key", sa.Text, primary_key=True), _column("pseudonym"), _column("folded"),
        _column("simulated", sa.Boolean), _column("age", sa.Float, nullable=True),
        _column("age_on", sa.Date, nullable=True), _column("sex"), _column("clinical", sa.JSON),
        _column("group", index=True), _column("revision", sa.Integer), _column("added_at", sa.DateTime),
        _column("seen_at", sa.DateTime), sa.UniqueConstraint("simulated", "folded"),
        sa.Index("ix_patients_seen", "simulated", "seen_at"),
    )
    op.create_table(
        "protocols", sa.Column("key", sa.Text, primary_key=True), _column("name"), _column("simulated", sa.Boolean),
        _column("latest", sa.Integer),
    )
    op.create_table(
        "labels", sa.Column("key", sa.Text, primary_key=True), _part_of("patient", "patients"),
        _column("number", sa.Integer), _column("group"), _column("basis"), _column("author"),
        _column("at", sa.DateTime),
    )
    op.create_table(
        "versions", sa.Column("key", sa.Text, primary_key=True), _part_of("protocol_key", "protocols"),
        _column("number", sa.Integer), _column("layout", index=True), _column("content"), _column("author"),
        _column("at", sa.DateTime),
    )
    op.create_table(
        "visits", sa.Column("key", sa.Text, primary_key=True), _part_of("patient", "patients"),
        _column("date", sa.Date, nullable=True), _column("medication"), _column("eyewear"), _column("notes"),
        _column("trials"), _column("revision", sa.Integer), _column("saved_at", sa.DateTime),
    )
    op.create_table(
        "fingerprints", sa.Column("fingerprint", sa.Text, primary_key=True), _part_of("visit", "visits"),
    )
    op.create_table(
        "models", sa.Column("key", sa.Text, primary_key=True), _column("name"), _part_of("version", "versions"),
        _column("simulated", sa.Boolean), _column("bundle", nullable=True), _column("author"),
        _column("at", sa.DateTime),
    )
    op.create_table(
        "originals", sa.Column("key", sa.Text, primary_key=True), _part_of("visit", "visits"), _column("name"),
        _column("size", sa.BigInteger), _column("shared", sa.Boolean), _column("content", index=True),
    )
    op.create_table(
        "results", sa.Column("key", sa.Text, primary_key=True), _part_of("visit", "visits"),
        _column("number", sa.Integer), _column("newest", sa.Boolean), _part_of("version", "versions"),
        _column("model_id", nullable=True), _column("fused", sa.Float, nullable=True), _column("method", sa.JSON),
        _column("content", sa.JSON), _column("author"), _column("at", sa.DateTime),
    )
    op.create_table(
        "activations", sa.Column("key", sa.Text, primary_key=True), _part_of("model_id", "models"),
        _column("number", sa.Integer), _column("approved_by"), _column("undone", sa.Boolean), _column("author"),
        _column("at", sa.DateTime),
    )
    op.create_table(
        "members", sa.Column("key", sa.Text, primary_key=True), _part_of("model_id", "models"),
        _column("mark", index=True),
    )
    op.create_table(
        "reports", sa.Column("key", sa.Text, primary_key=True), _part_of("result", "results"),
        _part_of("patient", "patients"), _column("number", sa.Integer), _column("signer"), _column("comment"),
        _column("pdf"), _column("author"), _column("at", sa.DateTime),
    )
    # fmt: on
    if op.get_bind().dialect.name == "sqlite":
        for change in ("update", "delete"):
            op.execute(
                f"CREATE TRIGGER no_{change} BEFORE {change} ON audit BEGIN SELECT RAISE(ABORT, '{_REFUSAL}'); END"
            )
    else:
        op.execute(f"CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE '{_REFUSAL}'; END $$")
        op.execute("CREATE TRIGGER no_change BEFORE UPDATE OR DELETE OR TRUNCATE ON audit EXECUTE FUNCTION refuse()")
