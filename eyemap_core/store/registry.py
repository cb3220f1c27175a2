"""The clinic's models, and which one is active for each protocol."""

from pathlib import Path

import sqlalchemy as sa

from ..records import StoreError, User
from ..scoring import Model, load_model
from . import bundles
from .database import Change, Part, Reading, Row, record
from .entries import Activation, StoredModel, checked_name
from .protocols import OUT_OF_DATE, agreeing_protocol, filed_protocol
from .schema import activations, audit, members, models, new_key, patients, protocols, versions

_MODELS = sa.select(models, versions.c.protocol_key, OUT_OF_DATE).select_from(models.join(versions).join(protocols))


def _activations(reading: Reading, protocol_key: str, simulated: bool) -> list[Row]:
    """Newest first. Simulated and real people each have their own active model."""
    query = sa.select(activations).select_from(activations.join(models).join(versions))
    query = query.where(versions.c.protocol_key == protocol_key, models.c.simulated == simulated)
    return reading.rows(query.order_by(activations.c.number.desc()))


def stored_models(reading: Reading, *conditions: sa.ColumnElement[bool]) -> list[StoredModel]:
    """Newest first."""
    found = []
    for row in reading.rows(_MODELS.where(*conditions).order_by(models.c.at.desc())):
        chosen = [each["model_id"] for each in _activations(reading, row["protocol_key"], row["simulated"])[:1]]
        retired = row["bundle"] is None
        active = chosen == [row["key"]] and not retired and not row["out_of_date"]
        found.append(record(StoredModel, row, id=row["key"], active=active, retired=retired))
    return found


def _activate(change: Change, model: StoredModel, approved_by: str, action: str) -> None:
    approved_by = checked_name(approved_by, "the name of the person who approves this")
    change.insert(activations, model_id=model.id, number=change.count(activations) + 1, approved_by=approved_by)
    change.log(action, model.id, f"approved by {approved_by}")


class Registry(Part):
    def add(self, user: User, bundle: Path, name: str, version: str | None = None, how: str = "trained") -> StoredModel:
        """Keep a checked copy of a bundle, in which people go by random keys.

        `version` defaults to that of the bundle's protocol. `how` is the audit log's word for where it came from.
        """
        user.must_be_admin("add a model")
        name, model = checked_name(name, "a name for the model"), load_model(bundle)
        with self._database.changing(user) as change, self._database.scratch() as scratch:
            stored = set(change.values(sa.select(patients.c.key)))
            erased = set(change.values(sa.select(audit.c.subject).where(audit.c.action == "erased"))) - stored
            known = stored_models(change, models.c.key == model.id)
            if erased & set(model.participants) or (known and known[0].retired):
                raise StoreError("This model holds the data of a patient who has been erased. Train it again.")
            if known:
                return known[0]
            keys = {person: person if person in stored else new_key() for person in model.participants}
            simulated, digest = model.summary.simulated, change.keep(bundles.archive(model, keys, scratch))
            if version is None:
                agreeing = agreeing_protocol(change, change.files, model.protocol, simulated)
                version = (agreeing or filed_protocol(change, model.protocol, simulated)).key
            key = change.insert(models, key=model.id, name=name, version=version, simulated=simulated, bundle=digest)
            for mark in {*keys.values(), *model.held_out.fingerprints}:
                change.insert(members, model_id=key, mark=mark)
            change.log(how, key)
            return stored_models(change, models.c.key == key)[0]

    def add_archive(self, user: User, content: bytes, name: str) -> StoredModel:
        """Import what `export` wrote, or a zip of a bundle's folder."""
        user.must_be_admin("add a model")
        with self._database.scratch() as scratch:
            return self.add(user, bundles.unpacked(content, scratch), name, how="imported model")

    def export(self, user: User, model_id: str) -> bytes:
        user.must_be_admin("export a model, which holds patients' data")
        with self._database.changing(user) as change:
            if (digest := change.get(models, model_id)["bundle"]) is None:
                raise StoreError(self.obstacle(model_id))
            change.log("exported", model_id, "model")
            return change.files.read(digest)

    def all(self) -> list[StoredModel]:
        """Newest first, retired ones too."""
        with self._database.reading() as reading:
            return stored_models(reading)

    def active(self, protocol_key: str, simulated: bool = False) -> StoredModel | None:
        with self._database.reading() as reading:
            found = stored_models(reading, protocols.c.key == protocol_key, models.c.simulated == simulated)
        return next((model for model in found if model.active), None)

    def load(self, model_id: str | None) -> Model | None:
        """None for a model that is retired, or was never in the registry."""
        with self._database.reading() as reading:
            row = reading.first(models.select().filter_by(key=model_id))
        return bundles.loaded(self._database, row["bundle"]) if row and row["bundle"] else None

    def obstacle(self, model_id: str) -> str:
        """Why a model cannot be activated; empty if it can."""
        with self._database.reading() as reading:
            row = reading.one(_MODELS.where(models.c.key == model_id))
        if row["bundle"] is None:
            return "This model was deleted when one of its patients was erased. Train a new one."
        if row["out_of_date"]:
            return "The protocol has changed since this model was trained. Train a new one."
        return bundles.loaded(self._database, row["bundle"]).evaluation.bar_to_activation

    def activate(self, user: User, model_id: str, approved_by: str) -> None:
        user.must_be_admin("activate a model")
        with self._database.changing(user) as change:
            if obstacle := self.obstacle(model_id):
                raise StoreError(obstacle)
            (model,) = stored_models(change, models.c.key == model_id)
            if not model.active:
                _activate(change, model, approved_by, "activated")

    def roll_back(self, user: User, protocol_key: str, approved_by: str, simulated: bool = False) -> StoredModel:
        """Go back to the model that was active before. Doing it again goes further back."""
        user.must_be_admin("roll a model back")
        with self._database.changing(user) as change:
            standing = [row for row in _activations(change, protocol_key, simulated) if not row["undone"]]
            for row in standing:
                change.update(activations, activations.c.key == row["key"], undone=True)
                (model,) = stored_models(change, models.c.key == row["model_id"])
                if model.id != standing[0]["model_id"] and not (model.retired or model.out_of_date):
                    _activate(change, model, approved_by, "rolled back")
                    return stored_models(change, models.c.key == model.id)[0]
            raise StoreError("There is no earlier model to go back to.")

    def history(self, protocol_key: str, simulated: bool = False) -> list[Activation]:
        """Newest first."""
        with self._database.reading() as reading:
            return [record(Activation, row) for row in _activations(reading, protocol_key, simulated)]
