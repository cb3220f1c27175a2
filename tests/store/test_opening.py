import os
import shutil
import stat
import subprocess
import sys

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from eyemap_core.records import StoreError
from eyemap_core.store import Location, clinic, migrations, open_store
from eyemap_core.store.schema import REVISION, metadata
from tests.browser.driving import free_port
from tests.store.clinic import ADMIN, contents, save

NEXT_MIGRATION = """
import sqlalchemy as sa
from alembic import op
revision, down_revision = "next", "{}"
def upgrade():
    op.add_column("patients", sa.Column("handedness", sa.Text))
    {}
"""


@pytest.fixture
def next_version(tmp_path, monkeypatch):
    """Makes this EyeMap one with a further migration, which ends in the given statement."""

    def install(statement="pass"):
        scripts = shutil.copytree(migrations.SCRIPTS, tmp_path / "migrations")
        (scripts / "versions" / "next.py").write_text(NEXT_MIGRATION.format(REVISION, statement))
        monkeypatch.setattr(migrations, "SCRIPTS", scripts)
        monkeypatch.setattr(clinic, "REVISION", "next")

    return install


def differences_from_schema(store):
    with store.database.reading() as reading:
        changes = compare_metadata(MigrationContext.configure(reading.connection), metadata)
        return migrations.revision_of(reading.connection), [change[0] for change in changes]


def test_the_migrations_make_the_schema(store):
    assert differences_from_schema(store) == (REVISION, [])


def test_a_migration_is_applied_after_a_backup_that_the_old_version_can_restore(store, next_version, monkeypatch):
    save(store, "P1", 1)
    before = contents(store)
    next_version()
    upgraded = open_store(store.location)
    assert differences_from_schema(upgraded) == ("next", ["remove_column"])
    (backup,) = upgraded.backups.all()
    assert "before-upgrade" in backup.path.name
    save(upgraded, "P2", 2)
    upgraded.restore(ADMIN, backup.path)
    assert contents(upgraded) == before


def test_a_migration_that_fails_changes_nothing(store, next_version):
    next_version("op.execute('SELECT * FROM nowhere')")
    with pytest.raises(StoreError, match="nowhere"):
        open_store(store.location)
    assert differences_from_schema(store) == (REVISION, [])


def test_a_store_or_backup_from_a_newer_version_is_refused_untouched(store, new_location, next_version, monkeypatch):
    save(store, "P1", 1)
    next_version()
    backup = open_store(store.location).backups.make(ADMIN)
    monkeypatch.undo()
    files = {path: path.read_bytes() for path in store.location.folder.rglob("*") if path.is_file()}
    with pytest.raises(StoreError, match="newer EyeMap"):
        open_store(store.location)
    assert {path: path.read_bytes() for path in store.location.folder.rglob("*") if path.is_file()} == files
    assert differences_from_schema(store)[0] == "next"
    with pytest.raises(StoreError, match="newer EyeMap"):
        open_store(new_location()).restore(ADMIN, backup.path)


def test_recordings_without_their_database_are_left_alone(store, new_location):
    save(store, "P1", 1)
    elsewhere = new_location()
    shutil.copytree(store.database.files.folder, elsewhere.folder / "files")
    with pytest.raises(StoreError, match="database is missing or empty"):
        open_store(elsewhere)


def test_a_wrong_database_is_named_without_its_password(tmp_path):
    closed = f"postgresql://eyemap:s3cret@127.0.0.1:{free_port()}/eyemap"
    for url, cause in (("mysql://eyemap:s3cret@127.0.0.1/x", "should look like"), (closed, "could not be used")):
        with pytest.raises(StoreError, match=cause) as refusal:
            open_store(Location(tmp_path, url))
        assert "s3cret" not in str(refusal.value)
    (tmp_path / "eyemap.db").write_bytes(b"not a database" * 100)
    with pytest.raises(StoreError, match="not a database"):
        open_store(Location(tmp_path))
    with pytest.raises(StoreError, match="database of its own"):
        open_store(Location(tmp_path, closed))


@pytest.mark.skipif(os.name != "posix", reason="Windows keeps a user's data folder private by itself")
def test_everything_is_for_its_owner_only(store):
    save(store, "P1", 1)
    store.backups.make(ADMIN)
    folder = store.location.folder
    assert [path for path in [folder, *folder.rglob("*")] if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


def test_the_stores_records_load_no_database_library():
    code = "import sys; from eyemap_core.store import Inputs, Location; sys.exit('sqlalchemy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
