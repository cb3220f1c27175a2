"""Removing every trace of a patient from the data folder, backups aside."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa

from ..records import StoreError, User
from . import bundles
from .backups import Backup, known_backups
from .database import Change, Database, Part, Query, Reading
from .engines import vacuum
from .entries import StoredModel
from .registry import stored_models
from .schema import fingerprints, members, models, originals, patients, visits

_UNFINISHED = "purge.unfinished"
_WAITS_S = (0.1, 0.4, 1, 4)


@dataclass(frozen=True)
class Reach:
    """What an erasure deletes, and the backups that it leaves holding the patient.

    `shared_files` hold other people too. They are deleted whole, and the others keep their own trials.
    """

    visits: int
    shared_files: tuple[str, ...]
    models: tuple[StoredModel, ...]
    backups: tuple[Backup, ...]


@contextmanager
def purging(database: Database) -> Iterator[None]:
    """Around deleting rows: afterwards their files and traces go too, at the next start if the process dies first."""
    marker = database.location.folder / _UNFINISHED
    with database.locked("upkeep"):
        outermost = not marker.exists()
        marker.touch(0o600)
        try:
            yield
        except Exception:
            if outermost:
                marker.unlink(missing_ok=True)
            raise
        try:
            finish_purge(database)
        except StoreError:
            raise StoreError(
                "This was done, but what it deleted is not yet wiped: the disk is full, or another program has a file "
                "open in the data folder. Put that right and start EyeMap again, which then finishes the job."
            ) from None


def finish_purge(database: Database) -> None:
    marker = database.location.folder / _UNFINISHED
    if not marker.exists():
        return
    with database.locked("upkeep"), database.locked("writing"):
        with database.reading() as reading:
            database.files.keep_only(reading.digests())
        bundles.forget()
        _empty(database.cache_folder)
        for partial in database.location.backups.glob("*.partial"):
            partial.unlink()
        vacuum(database.engine)
        marker.unlink(missing_ok=True)


def _empty(cache: Path) -> None:
    """A training may have a file open, which Windows will not delete. It stops soon after its cohort has gone."""
    for wait_s in _WAITS_S:
        shutil.rmtree(cache, ignore_errors=True)
        if not any(cache.glob("*")):
            return
        time.sleep(wait_s)
    shutil.rmtree(cache)


def _shared_files(patient: str) -> Query:
    return sa.select(originals.c.content).join(visits).where(visits.c.patient == patient, originals.c.shared)


def _models_holding(reading: Reading, patient: str) -> list[StoredModel]:
    """By key, and by content too: a bundle may have been trained elsewhere, or before a visit was moved."""
    own = sa.select(fingerprints.c.fingerprint).join(visits).where(visits.c.patient == patient)
    holding = sa.select(members.c.model_id).where((members.c.mark == patient) | members.c.mark.in_(own))
    return stored_models(reading, models.c.key.in_(holding))


def delete_patient(change: Change, patient: str) -> None:
    """Their rows and the models that hold them. Call it while `purging`."""
    doomed = {model.id for model in _models_holding(change, patient)}
    change.delete(originals, originals.c.content.in_(change.values(_shared_files(patient))))
    change.delete(patients, patients.c.key == patient)
    change.delete(members, members.c.model_id.in_(doomed))
    change.update(models, models.c.key.in_(doomed), bundle=None)
    for model_id in doomed:
        change.log("retired", model_id)
    change.log("erased", patient)


class Erasure(Part):
    def reach(self, patient: str) -> Reach:
        """What erasing this patient would do."""
        with self._database.reading() as reading:
            added_at = reading.get(patients, patient)["added_at"]
            backups = known_backups(reading, self._database.location.backups)
            return Reach(
                reading.count(visits, visits.c.patient == patient),
                tuple(sorted(reading.values(_shared_files(patient).with_only_columns(originals.c.name).distinct()))),
                tuple(_models_holding(reading, patient)),
                tuple(b for b in backups if (patient in b.manifest.patients if b.manifest else b.made_at > added_at)),
            )

    def erase(self, user: User, patient: str, agreed: Reach | None = None) -> Reach:
        """With `agreed`, refuse if more would now be deleted than the user was shown."""
        user.must_be_admin("erase a patient")
        with purging(self._database), self._database.locked("writing"):
            reach = self.reach(patient)
            doomed = {model.id for model in reach.models}
            if agreed and (reach.visits > agreed.visits or doomed - {model.id for model in agreed.models}):
                raise StoreError("This patient has gained a visit or a model meanwhile. Look again before erasing.")
            with self._database.changing(user) as change:
                delete_patient(change, patient)
        return reach
