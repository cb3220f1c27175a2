"""Every test that asks for `location` or `store` runs on SQLite and on PostgreSQL."""

import os
import secrets

import pytest
import sqlalchemy as sa

from eyemap_core.store import Location, open_store
from eyemap_core.store.engines import postgres_engine


@pytest.fixture(params=["sqlite", "postgres"])
def new_location(request, tmp_path):
    """Makes empty places for a store. In PostgreSQL, each is a schema of its own."""
    if request.param == "sqlite":
        yield lambda: Location(tmp_path / f"clinic é {secrets.token_hex(4)}")
        return
    url = os.environ.get("EYEMAP_TEST_POSTGRES_URL")
    if not url:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("EYEMAP_TEST_POSTGRES_URL is not set: see .ci/postgres")
    server, names = postgres_engine(url), []

    def made():
        names.append(name := f"test_{secrets.token_hex(4)}")
        with server.begin() as connection:
            connection.exec_driver_sql(f"CREATE SCHEMA {name}")
        own = sa.make_url(url).update_query_dict({"options": f"-csearch_path={name}"})
        return Location(tmp_path / name, own.render_as_string(hide_password=False))

    yield made
    with server.begin() as connection:
        for name in names:
            connection.exec_driver_sql(f"DROP SCHEMA {name} CASCADE")
    server.dispose()


@pytest.fixture
def location(new_location):
    return new_location()


@pytest.fixture
def store(location):
    opened = open_store(location)
    yield opened
    opened.database.engine.dispose()
