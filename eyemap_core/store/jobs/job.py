"""A job, and the files through which the server, its pages and the worker tell one another about it."""

import datetime as dt
import shutil
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TypeVar

from filelock import BaseFileLock, FileLock, Timeout
from pydantic import BaseModel, ValidationError

from ...records import EyeMapError, Geometry, User
from ...records.data_folder import is_disk_full
from ...training import TrainingSettings
from ..files import written_whole

_R = TypeVar("_R", bound=BaseModel)


class State(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"
    FAILED = "failed"
    INTERRUPTED = "interrupted"


def reason_for(error: Exception) -> str:
    if isinstance(error, EyeMapError):
        return str(error)
    if is_disk_full(error):
        return "The disk is full, so the training stopped. Free some space and start it again."
    cause = error.strerror if isinstance(error, OSError) else type(error).__name__
    return f"Training broke down ({cause}). Check that memory and disk space are free, and start it again."


class Request(BaseModel):
    """`version` is the stored protocol version that the model is for, if known."""

    name: str
    user: User
    at: dt.datetime
    settings: TrainingSettings
    geometry: Geometry = Geometry()
    version: str | None = None


class Report(BaseModel):
    """The worker's latest word. `losses` holds (training, held-out) by epoch, for each network's latest fit."""

    stage: str = "Starting"
    done: int = 0
    total: int = 1
    losses: dict[str, list[tuple[float, float]]] = {}


class Ending(BaseModel):
    state: State
    reason: str = ""
    model_id: str | None = None


@dataclass(frozen=True)
class Job:
    key: str
    request: Request
    state: State
    report: Report
    reason: str
    model_id: str | None
    can_restart: bool

    @property
    def is_live(self) -> bool:
        return self.state in (State.WAITING, State.RUNNING)


@dataclass(frozen=True)
class JobFiles:
    """`records` names no patient. Whatever might is in `work`, inside the cache, where erasure reaches it."""

    records: Path
    work: Path

    @property
    def cohort(self) -> Path:
        return self.work / "cohort.pickle"

    @property
    def bundle(self) -> Path:
        return self.work / "bundle"

    @property
    def failure(self) -> Path:
        return self.work / "failure.txt"

    @property
    def log(self) -> Path:
        return self.work / "log.txt"

    def write(self, record: Request | Report | Ending) -> None:
        with written_whole(self._path(type(record))) as file:
            file.write(record.model_dump_json().encode())

    def end(self, ending: Ending) -> None:
        """On a full disk, the job's copy of the cohort makes way for this."""
        try:
            self.write(ending)
        except OSError as error:
            if not is_disk_full(error):
                raise
            shutil.rmtree(self.work, ignore_errors=True)
            self.write(ending)

    def read(self, kind: type[_R]) -> _R | None:
        with suppress(FileNotFoundError, PermissionError, ValidationError):  # Windows bars one that is being replaced.
            return kind.model_validate_json(self._path(kind).read_bytes())
        return None

    def _path(self, kind: type[BaseModel]) -> Path:
        return self.records / f"{kind.__name__.lower()}.json"

    def lock(self) -> BaseFileLock:
        """Held by the server that looks after the job. The system lets it go however that server ends."""
        return FileLock(self.records / "lock")

    @property
    def is_attended(self) -> bool:
        try:
            with self.lock().acquire(blocking=False):
                return False
        except Timeout:
            return True

    def job(self) -> Job | None:
        request = self.read(Request)
        if request is None:
            return None
        # In this order, because the server writes the ending before it lets the lock go.
        attended, ending, report = self.is_attended, self.read(Ending), self.read(Report)
        if ending is None and not attended:
            ending = Ending(state=State.INTERRUPTED, reason="EyeMap was closed or restarted before it finished.")
        if ending is None:
            state = State.RUNNING if report else State.WAITING
            return Job(self.records.name, request, state, report or Report(), "", None, False)
        reason = ending.reason
        if ending.state == State.FAILED:  # A worker that is being stopped may blame that on something else.
            with suppress(FileNotFoundError):
                reason = self.failure.read_text(encoding="utf-8") or reason  # It is empty if the disk was full.
        return Job(self.records.name, request, ending.state, Report(), reason, ending.model_id, self.cohort.exists())
