"""Impatient clicks, a second tab, and a disk that fills."""

import errno
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from eyemap_core.cohorts.simulator import simulate_cohort
from eyemap_core.records import Geometry, StoreError, Trim
from eyemap_core.store import open_store
from eyemap_core.store.jobs import Jobs, queue
from eyemap_core.training import train
from eyemap_ui.analyze.source import Source
from eyemap_ui.cohort.draft import ChosenCohort, Draft, StoredPatients
from eyemap_ui.handover import Chosen
from eyemap_ui.models.actions import roll_back
from tests.store.clinic import ADMIN, PROTOCOL, save
from tests.store.training import COHORT, QUICK
from tests.ui.driving import button, opened

ROWS = "".join(f"page,{300 * at},250,{100 + 20 * at},{200 + 90 * (at % 4)}\n" for at in range(30))
TABLE = f"stimulus,start_ms,duration_ms,x_px,y_px\n{ROWS}".encode()


def uploaded(name, **state):
    state |= {"analyze.upload": Source("up", {name: TABLE}), "analyze.geometry.up": Geometry(1280, 1024)}
    return opened("analyze", **state)


def words(app):
    return " ".join(each.value for each in app.markdown)


def test_a_task_outlasts_its_page_and_is_not_begun_twice():
    def page(gate, done):
        import streamlit as st

        from eyemap_ui.work import Task

        def work(progress):
            gate.wait(30)
            progress("Working", 1, 2)
            done.append(1)
            return len(done)

        task = Task("Working")
        if st.button("Go"):
            task.begin(work)
            st.stop()
        st.text(task.outcome())

    gate, done = threading.Event(), []
    app = AppTest.from_function(page, args=(gate, done), default_timeout=30).run()
    app.button[0].click().run().button[0].click().run()
    gate.set()
    assert [app.run().text[0].value for _ in range(2)] == ["1", "None"]
    assert done == [1]


def test_a_training_under_way_is_not_started_again_and_a_refused_cancel_says_why(monkeypatch):
    def refuse(*_):
        raise StoreError("The disk is full")

    monkeypatch.setattr(queue, "WORKER", (sys.executable, "-c", "import time; time.sleep(60)"))
    draft, jobs = Draft("Cohort", {}), Jobs(open_store())
    draft.filed.set()
    app = opened("train", **{"cohort.chosen": ChosenCohort(draft, COHORT)})
    button(app, "Start training").click().run()
    (job,) = jobs.all()
    try:
        assert button(app, "Start training").disabled
        assert not button(app.text_input[0].set_value("Another").run(), "Start training").disabled
        with monkeypatch.context() as patch:
            patch.setattr(Jobs, "cancel", refuse)
            assert [each.value for each in button(app, "Cancel").click().run().error] == ["The disk is full"]
    finally:
        jobs.cancel(ADMIN, job.key)


def test_a_cohort_of_stored_patients_follows_a_new_label_and_an_erasure():
    store = open_store()
    version = store.cohorts.file(ADMIN, simulate_cohort(4, 3, seed=1), None).version
    first, second, *_ = (each.patient for each in store.patients.search("", True) if each.patient.group == "PD")
    app = opened("train", **{"cohort.draft": Draft("Stored", StoredPatients(version.key, "PD", True))})
    assert "**3 HC** and **4 PD**" in words(app)
    store.patients.relabel(ADMIN, first, "HC")
    assert "**4 HC** and **3 PD**" in words(app.run())
    store.erasure.erase(ADMIN, second.key)
    assert "**4 HC** and **2 PD**" in words(app.run())


def test_rolling_back_what_another_tab_has_rolled_back_goes_no_further(tmp_path):
    store = open_store()
    for seed in range(3):
        train(COHORT, tmp_path / str(seed), QUICK.model_copy(update={"seed": seed}))
        added = store.models.add(ADMIN, tmp_path / str(seed), f"Model {seed}")
        store.models.activate(ADMIN, added.id, "Dr Example")
    seen = store.models.all()[0]
    assert roll_back(ADMIN, store, seen, "Dr Example").name == "Model 1"
    with pytest.raises(StoreError, match="Another model has become active"):
        roll_back(ADMIN, store, seen, "Dr Example")
    assert [each.name for each in store.models.all() if each.active] == ["Model 1"]


@pytest.mark.parametrize(("file", "suggested"), [("gaze.csv", ""), ("Smith.csv", ""), ("P012.csv", "P012")])
def test_only_a_number_is_suggested_as_a_patients_id(file, suggested):
    app = button(uploaded(file), "Save visit").click().run()
    assert next(each for each in app.text_input if each.label == "Patient id").value == suggested


def test_a_repair_of_a_saved_visit_is_not_called_saved_until_it_is():
    store = open_store()
    visit, trim = save(store, "P1", 1), (Trim(0, 1000, 6000),)
    app = opened("analyze", **{"handover.visit": Chosen(visit.key)})
    assert "Saved]" in words(app)
    app.session_state[f"repair.{visit.key}.None.{hash(None)}"] = trim
    assert "Saved]" not in words(app.run())
    assert "Saved]" in words(button(app, "Save this result").click().run())
    assert store.visits.open(visit.key).inputs.corrections == trim


def test_a_chosen_protocol_is_dropped_once_it_is_revised():
    store = open_store()
    old = store.protocols.add(ADMIN, PROTOCOL)
    app = uploaded("P1.csv", **{"analyze.protocol": old.key})
    store.protocols.revise(ADMIN, (old, PROTOCOL), replace(PROTOCOL, geometry=Geometry(1280, 1024, 376, 301, 500)))
    analysis = app.run().session_state["memo.analyze.analysis"][1]
    assert analysis.measured.trials[0].screen.distance_mm == 500


def test_an_upload_on_a_full_disk_is_kept_until_there_is_room(monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", full)
        app = uploaded("P1.csv")
    assert "The disk is full" in app.error[0].value and not app.subheader
    assert app.run().subheader[0].value == "P1"


def test_no_chart_is_drawn_while_another_thread_imports_pandas():
    code = "import sys, eyemap_ui.charts; sys.modules['pandas'].Series"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
