import errno
import os
import sys
from contextlib import suppress

import psutil
import pytest

from eyemap_core.cohorts.simulator import simulate_cohort
from eyemap_core.records import StoreError, User
from eyemap_core.stimuli import STANDARD
from eyemap_core.store import open_store
from eyemap_core.store.jobs import Jobs, State, queue
from eyemap_core.store.jobs.job import Ending, JobFiles, Request
from eyemap_core.store.jobs.processes import run_while
from eyemap_core.store.schema import now
from tests.store.clinic import ADMIN, fill_disk_after
from tests.store.training import COHORT, QUICK
from tests.waiting import is_alive, until

ENDLESS = QUICK.model_copy(update={"permutations": 10_000, "workers": 2})


def workers():
    """This test's training processes, each followed by its descendants."""
    found = [each for each in psutil.Process().children() if is_alive(each) and "jobs.worker" in str(each.cmdline())]
    return [each for worker in found for each in (worker, *worker.children(recursive=True))]


def states(jobs):
    return [job.state for job in jobs.all()]


@pytest.fixture
def store():
    return open_store()


@pytest.fixture
def jobs(store):
    jobs = Jobs(store)
    yield jobs
    for job in jobs.all():
        jobs.cancel(ADMIN, job.key)
        jobs.dismiss(ADMIN, job.key)


def test_a_second_job_waits_and_files_a_model_that_is_not_active(store, jobs):
    store.cohorts.file(ADMIN, COHORT)
    first = jobs.submit(ADMIN, COHORT, ENDLESS, "first")
    jobs.submit(ADMIN, COHORT, QUICK, "second")
    processes = until(workers)
    assert states(jobs) == [State.RUNNING, State.WAITING]
    jobs.cancel(ADMIN, first)
    until(lambda: not jobs.all()[1].is_live)
    assert states(jobs) == [State.CANCELLED, State.FINISHED]
    assert not any(map(is_alive, processes))
    (model,) = store.models.all()
    assert (model.id, model.name, model.active) == (jobs.all()[1].model_id, "second", False)
    people = [person.id for person in store.models.load(model.id).evaluation.people]
    assert [store.patients.get(key).details.pseudonym for key in people] == [each.id for each in COHORT.participants]


def test_a_killed_worker_leaves_a_reason_and_no_process_and_can_start_again(store, jobs):
    key = jobs.submit(ADMIN, COHORT, ENDLESS, "doomed")
    until(lambda: jobs.all()[0].report.stage == "Permutation test")
    processes = workers()
    assert len(processes) > 2
    processes[0].kill()
    until(lambda: jobs.all()[0].can_restart and not any(map(is_alive, processes)))
    assert states(jobs) == [State.FAILED] and "ended from outside" in jobs.all()[0].reason
    assert store.models.all() == []
    jobs.restart(ADMIN, key)
    with pytest.raises(StoreError, match="cannot be started again"):
        jobs.restart(ADMIN, key)
    until(workers)
    assert states(jobs) == [State.RUNNING]


def test_a_refusal_is_the_jobs_reason(jobs):
    jobs.submit(ADMIN, simulate_cohort(10, 3, stimuli=STANDARD[:1]), QUICK, "small")
    until(lambda: states(jobs) == [State.FAILED])
    assert "at least 10 in each group" in jobs.all()[0].reason


def test_what_a_worker_says_as_it_is_stopped_is_not_the_jobs_reason(tmp_path):
    files = JobFiles(tmp_path, tmp_path)
    files.write(Request(name="cut short", user=ADMIN, at=now(), settings=QUICK))
    files.failure.write_text("Out of memory.")
    assert "closed or restarted" in files.job().reason
    files.end(Ending(state=State.CANCELLED, reason="Cancelled."))
    assert files.job().reason == "Cancelled."


def test_erasing_a_patient_stops_training_and_deletes_its_cohort(store, jobs):
    store.cohorts.file(ADMIN, COHORT)
    jobs.submit(ADMIN, COHORT, ENDLESS, "erased")
    processes = until(workers)
    store.erasure.erase(ADMIN, store.patients.named(COHORT.participants[0].id, True).key)
    until(lambda: states(jobs) == [State.INTERRUPTED])
    assert not jobs.all()[0].can_restart and "erased" in jobs.all()[0].reason
    assert not any(map(is_alive, processes)) and not list(store.location.folder.rglob("*.pickle"))


@pytest.mark.parametrize("writes_that_fit", [0, 2])
def test_a_job_that_does_not_fit_on_the_disk_is_refused_and_leaves_nothing(store, jobs, monkeypatch, writes_that_fit):
    fill_disk_after(writes_that_fit, monkeypatch)
    with pytest.raises(StoreError, match="disk is full"):
        jobs.submit(ADMIN, COHORT, QUICK, "too much")
    assert not [*store.cache_folder.iterdir(), *store.location.folder.glob("jobs/*/"), *store.audit.entries()]


def test_a_job_can_end_on_a_full_disk(store, jobs, monkeypatch):
    def flush_unless_a_cohort_fills_the_disk(descriptor):
        if list(store.cache_folder.rglob("*.pickle")):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(queue, "WORKER", (sys.executable, "-c", "import time; time.sleep(60)"))
    running = jobs.submit(ADMIN, COHORT, QUICK, "cancelled")
    until(lambda: states(jobs) == [State.RUNNING])
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", flush_unless_a_cohort_fills_the_disk)
        jobs.cancel(ADMIN, running)
    monkeypatch.setattr(queue, "run_while", lambda *_: flush_unless_a_cohort_fills_the_disk(None))
    jobs.submit(ADMIN, COHORT, QUICK, "failed")
    until(lambda: states(jobs) == [State.CANCELLED, State.FAILED])
    assert "disk is full" in jobs.all()[1].reason


def test_only_an_administrator_may_train(jobs):
    with pytest.raises(StoreError, match="Only an administrator"):
        jobs.submit(User("bo"), COHORT, QUICK, "mine")
    assert jobs.all() == []


def test_a_process_started_just_before_its_parent_died_is_not_left_behind(tmp_path):
    child = [sys.executable, "-c", "import time; time.sleep(60)"]
    parent = f"import subprocess; print(subprocess.Popen({child!r}).pid)"
    assert run_while(lambda: True, [sys.executable, "-c", parent], tmp_path, tmp_path / "log") == 0
    with suppress(psutil.NoSuchProcess):
        assert not is_alive(psutil.Process(int((tmp_path / "log").read_text())))
