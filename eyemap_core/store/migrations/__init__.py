"""Bringing a database to this version's tables, with Alembic."""

from pathlib import Path

import sqlalchemy as sa

from ...records import StoreError

SCRIPTS = Path(__file__).parent


def revision_of(connection: sa.Connection) -> str | None:
    """None for a database that EyeMap has never used."""
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(sa.text("SELECT version_num FROM alembic_version"))


def refuse_if_newer(revision: str | None, what: str) -> None:
    from alembic.script import ScriptDirectory

    if revision and revision not in {script.revision for script in ScriptDirectory(SCRIPTS).walk_revisions()}:
        raise StoreError(f"{what} was written by a newer EyeMap, and has been left untouched. Upgrade EyeMap.")


def upgrade(connection: sa.Connection, revision: str = "head") -> None:
    """Run inside the caller's transaction, so that a migration that fails changes nothing."""
    from alembic import command, config

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    command.upgrade(settings, revision)
