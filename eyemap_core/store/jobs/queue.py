"""The queue. A thread of the server attends each job: it waits its turn, runs the worker and files the model."""

import pickle
import secrets
import shutil
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from ...records import Cohort, EyeMapError, Geometry, StoreError, User
from ...records.data_folder import is_disk_full, private_folder
from ...training import TrainingSettings
from ..engines import faults_explained
from ..entries import checked_name
from ..files import written_whole
from ..schema import now
from .job import Ending, Job, JobFiles, Report, Request, State, reason_for
from .processes import POLL_S, run_while

if TYPE_CHECKING:
    from .. import Store

WORKER = (sys.executable, "-m", f"{__package__}.worker")
IMPORT_ROOT = Path(__file__).resolve().parents[3]  # Run from here, the worker finds EyeMap even if it is not installed.
ACTION = "train models"
KILLED = "The training process was ended from outside, perhaps because it ran out of memory or disk space."
ERASED = "The clinic's records were erased or restored meanwhile. Choose the cohort again."


class Jobs:
    def __init__(self, store: "Store") -> None:
        self._store = store
        self._folder = store.location.folder / "jobs"

    def all(self) -> list[Job]:
        """Oldest first."""
        found = (self._files(folder.name).job() for folder in self._folder.glob("*/"))
        return sorted(filter(None, found), key=lambda job: (job.request.at, job.key))

    def submit(
        self,
        user: User,
        cohort: Cohort,
        settings: TrainingSettings,
        name: str,
        geometry: Geometry = Geometry(),
        version: str | None = None,
    ) -> str:
        """The job keeps its own copy of the cohort until it has finished or is dismissed."""
        name = checked_name(name, "a name for the model")
        with self._new_files(user) as files:
            with written_whole(files.cohort) as file:
                pickle.dump((cohort, self._patient_keys(cohort)), file)
            request = Request(name=name, user=user, at=now(), settings=settings, geometry=geometry, version=version)
            return self._start(files, request)

    def cancel(self, user: User, key: str) -> None:
        user.must_be_admin(ACTION)
        files = self._files(key)
        with self._deciding():
            if (job := files.job()) and job.is_live:
                files.end(Ending(state=State.CANCELLED, reason=f"Cancelled by {user.name}."))

    def restart(self, user: User, key: str) -> str:
        """The same cohort and settings, as a new job at the back of the queue."""
        old = self._files(key)
        with self._deciding(), self._new_files(user) as files:
            if not ((job := old.job()) and job.can_restart):
                raise StoreError("This training cannot be started again. Choose its cohort on the Cohort page.")
            shutil.copyfile(old.cohort, files.cohort)
            new = self._start(files, job.request.model_copy(update={"user": user, "at": now()}))
            old.cohort.unlink(missing_ok=True)
        self.dismiss(user, key)
        return new

    def dismiss(self, user: User, key: str) -> None:
        """Forget a job that has ended, and its copy of the cohort."""
        user.must_be_admin(ACTION)
        files = self._files(key)
        if (job := files.job()) and not job.is_live:
            with files.lock():  # A worker that was just cancelled may not have stopped yet.
                shutil.rmtree(files.work, ignore_errors=True)
            shutil.rmtree(files.records, ignore_errors=True)

    def _patient_keys(self, cohort: Cohort) -> dict[str, str]:
        """Who is already a patient, judged by their recordings. The model names them so, and can lead back to them."""
        held = [(each.id, self._store.visits.holding(visit)) for each in cohort.participants for visit in each.visits]
        ids = {stored.patient: name for name, stored in held if stored}
        return {name: key for key, name in ids.items()}

    def _files(self, key: str) -> JobFiles:
        return JobFiles(self._folder / key, self._store.cache_folder / f"job-{key}")

    @contextmanager
    def _new_files(self, user: User) -> Iterator[JobFiles]:
        """They are removed if the job cannot be started."""
        user.must_be_admin(ACTION)
        files = self._files(secrets.token_hex(8))
        try:
            with faults_explained():
                private_folder(files.work)
                yield files
        except StoreError:
            for folder in (files.work, files.records):
                shutil.rmtree(folder, ignore_errors=True)
            raise

    @contextmanager
    def _deciding(self) -> Iterator[None]:
        """Held while a job's fate is settled, so that a cancelled job never also files a model."""
        with faults_explained(), FileLock(private_folder(self._folder) / "deciding.lock"):
            yield

    def _start(self, files: JobFiles, request: Request) -> str:
        private_folder(files.records)
        queued: Future[str] = Future()
        threading.Thread(target=self._attend, args=[files, request, queued], daemon=True).start()
        return queued.result()

    def _attend(self, files: JobFiles, request: Request, queued: Future[str]) -> None:
        try:
            with files.lock():
                files.write(request)
                self._store.audit.record(request.user, "started training")
                queued.set_result(files.records.name)
                self._see_through(files, request)
        except Exception as error:
            if queued.done():
                raise
            queued.set_exception(error)

    def _see_through(self, files: JobFiles, request: Request) -> None:
        def wanted() -> bool:
            return files.cohort.exists() and files.read(Ending) is None

        try:
            while wanted() and any(job.is_live and job.request.at < request.at for job in self.all()):
                time.sleep(POLL_S)
            status = None
            if wanted():
                files.write(Report())
                status = run_while(wanted, [*WORKER, files.records, files.work], IMPORT_ROOT, files.log)
            with self._deciding():
                if files.read(Ending) is None:
                    files.end(self._ending(files, request, status))
        except Exception as error:
            files.end(Ending(state=State.FAILED, reason=reason_for(error)))
            if not (isinstance(error, EyeMapError) or is_disk_full(error)):
                raise
        finally:
            shutil.rmtree(files.bundle, ignore_errors=True)

    def _ending(self, files: JobFiles, request: Request, status: int | None) -> Ending:
        if not files.cohort.exists():
            return Ending(state=State.INTERRUPTED, reason=ERASED)
        if status != 0:
            return Ending(state=State.FAILED, reason=KILLED)
        model = self._store.models.add(request.user, files.bundle, request.name, request.version)
        shutil.rmtree(files.work, ignore_errors=True)
        return Ending(state=State.FINISHED, model_id=model.id)
