import sqlalchemy as sa
from streamlit.testing.v1 import AppTest

from eyemap_core.records.shipped import APP
from eyemap_core.store import open_store
from tests.store.clinic import fill, save


def work_to_show_a_patient():
    """The queries that one click on a patient makes, and the buttons that it draws."""
    app, queries = AppTest.from_file(APP.parent / "pages" / "patients.py", default_timeout=60).run(), []

    def count(connection, cursor, statement, *rest):
        queries.append(statement)

    sa.event.listen(sa.Engine, "before_cursor_execute", count)
    app.button(key="patients.row.p1").click().run()
    sa.event.remove(sa.Engine, "before_cursor_execute", count)
    assert [each.value for each in app.subheader] == ["P00001"]
    return len(queries), len(app.button)


def test_the_page_asks_and_draws_no_more_in_a_large_clinic(tmp_path, monkeypatch):
    work = []
    for visits in (100, 2000):
        monkeypatch.setenv("EYEMAP_DATA_DIR", str(tmp_path / str(visits)))
        save(store := open_store(), "first", 1)
        fill(store, visits)
        work.append(work_to_show_a_patient())
    assert work[0] == work[1]
