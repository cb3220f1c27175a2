"""Protocols, and the versions of each. A version's geometry, pictures and targets never change."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import sqlalchemy as sa
from pydantic import BaseModel, ConfigDict

from ..readers import NO_STIMULUS
from ..records import Geometry, Protocol, StoreError, Trial, User, Visit, resolve_screen, stimulus_key
from ..stimuli import LAYOUTS, stimulus_for
from .database import Change, Part, Reading, record
from .entries import Inputs, ProtocolVersion, checked_name, folded
from .files import Files, digest_of
from .schema import protocols, versions

OUT_OF_DATE = (versions.c.number < protocols.c.latest).label("out_of_date")
_VERSIONS = sa.select(versions, protocols.c.name, protocols.c.simulated, OUT_OF_DATE).join(protocols)
_MAX_STEM = 60


class _Saved(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")
    protocol: Protocol


def _encoded(protocol: Protocol) -> bytes:
    return _Saved(protocol=replace(protocol, name="")).model_dump_json().encode()


@lru_cache(maxsize=32)
def decoded(files: Files, digest: str) -> Protocol:
    return _Saved.model_validate_json(files.read(digest)).protocol


def layout_of(protocol: Protocol) -> str:
    """A digest of all that results depend on: not the protocol's name, nor its stimuli's aliases or order."""
    stimuli = sorted((replace(each, aliases=()) for each in protocol.stimuli), key=lambda each: each.name)
    return digest_of(_encoded(replace(protocol, stimuli=tuple(stimuli))))


def protocol_used(trials: Sequence[Trial], inputs: Inputs) -> Protocol:
    """The given protocol or, if the trials are not of it, one made of their own stimuli and screen.

    Without this, all recordings that came with no protocol would count as alike.
    """
    given = inputs.protocol
    size_px = resolve_screen(inputs.geometry, trials[0].recording.geometry, given.geometry).size_px
    same_screen = given.geometry.size_px in (None, size_px)
    if same_screen and any(given.find(trial.stimulus) for trial in trials):
        return given
    stated = inputs.geometry.filled_from(given.geometry if same_screen else Geometry())
    stimuli = {stimulus_key(each.stimulus): stimulus_for(each.stimulus, given, size_px) for each in trials}
    # Listed are the stimuli that the visit's measures already sum up, so that it measures the same when reopened.
    trails = [each for key, each in stimuli.items() if key in LAYOUTS]
    task = trails or [each for key, each in stimuli.items() if key != NO_STIMULUS] or stimuli.values()
    return Protocol(Geometry(*size_px).filled_from(stated), tuple(task), "EyeMap trails" if trails else "Protocol")


def version_of(reading: Reading, key: str) -> ProtocolVersion:
    return record(ProtocolVersion, reading.one(_VERSIONS.where(versions.c.key == key)))


def _found(reading: Reading, protocol: Protocol, simulated: bool) -> ProtocolVersion | None:
    query = _VERSIONS.where(versions.c.layout == layout_of(protocol), protocols.c.simulated.in_({False, simulated}))
    row = reading.first(query.order_by(protocols.c.simulated.desc(), OUT_OF_DATE, versions.c.at.desc()))
    return record(ProtocolVersion, row) if row else None


def _agree(stored: Protocol, given: Protocol) -> bool:
    """Whether they show the same on the same screen, though one may state more or have further stimuli."""
    size_px = stored.geometry.size_px
    if not size_px or stored.geometry.filled_from(given.geometry) != given.geometry.filled_from(stored.geometry):
        return False
    names = [each.name for each in given.stimuli]
    shown = [
        [replace(stimulus_for(name, each, size_px), name="", aliases=()) for name in names] for each in (stored, given)
    ]
    return any(map(stored.find, names)) and shown[0] == shown[1]


def agreeing_protocol(reading: Reading, files: Files, given: Protocol, simulated: bool) -> ProtocolVersion | None:
    """The one current protocol that `given` is another statement of, as a bundle's is of its cohort's."""
    rows = reading.rows(_VERSIONS.where(~OUT_OF_DATE, protocols.c.simulated == simulated))
    agreeing = [row for row in rows if _agree(decoded(files, row["content"]), given)]
    return record(ProtocolVersion, agreeing[0]) if len(agreeing) == 1 else None


def _add_version(change: Change, protocol_key: str, number: int, protocol: Protocol) -> str:
    content = change.keep(_encoded(protocol))
    change.log("edited protocol", protocol_key, f"version {number}")
    return change.insert(
        versions, protocol_key=protocol_key, number=number, layout=layout_of(protocol), content=content
    )


def filed_protocol(change: Change, protocol: Protocol, simulated: bool) -> ProtocolVersion:
    """The stored version that equals `protocol`, which is added under a name of its own if there is none."""
    if found := _found(change, protocol, simulated):
        return found
    stem = name = (" ".join(protocol.name.split())[:_MAX_STEM] or "Protocol") + " (simulated)" * simulated
    taken = {folded(each) for each in change.values(sa.select(protocols.c.name))}
    for number in range(2, len(taken) + 2):
        name = f"{stem} {number}" if folded(name) in taken else name
    key = change.insert(protocols, name=name, simulated=simulated, latest=1)
    return version_of(change, _add_version(change, key, 1, protocol))


class Protocols(Part):
    def current(self) -> list[ProtocolVersion]:
        """The latest version of each protocol, by name."""
        query = _VERSIONS.where(~OUT_OF_DATE).order_by(protocols.c.simulated, protocols.c.name)
        with self._database.reading() as reading:
            return [record(ProtocolVersion, row) for row in reading.rows(query)]

    def get(self, key: str) -> ProtocolVersion:
        with self._database.reading() as reading:
            return version_of(reading, key)

    def load(self, key: str) -> Protocol:
        with self._database.reading() as reading:
            row = reading.one(_VERSIONS.where(versions.c.key == key))
        return replace(decoded(self._database.files, row["content"]), name=row["name"])

    def find(self, protocol: Protocol, simulated: bool = False) -> ProtocolVersion | None:
        with self._database.reading() as reading:
            return _found(reading, protocol, simulated)

    def standing_for(self, given: Protocol, simulated: bool) -> Protocol:
        """The clinic's protocol that says all that `given` says; if there is none, `given`."""
        with self._database.reading() as reading:
            version = agreeing_protocol(reading, self._database.files, given, simulated)
        stored = self.load(version.key) if version else given
        return stored if stored.geometry.filled_from(given.geometry) == stored.geometry else given

    def matching(self, visit: Visit) -> ProtocolVersion | None:
        """The protocol that knows most of the visit's stimuli at its resolution; None if none does, or two tie."""
        names = {stimulus_key(trial.stimulus) for trial in visit.trials}
        sizes = {trial.recording.geometry.size_px for trial in visit.trials} - {None}
        ranks = {}
        for version in self.current():
            protocol = self.load(version.key)
            known = sum(protocol.find(name) is not None for name in names)
            same_screen = protocol.geometry.size_px is None or sizes <= {protocol.geometry.size_px}
            if known and same_screen and (visit.simulated or not version.simulated):
                ranks[version] = (known, version.simulated)
        best = [version for version, rank in ranks.items() if rank == max(ranks.values())]
        return best[0] if len(best) == 1 else None

    def add(self, user: User, protocol: Protocol) -> ProtocolVersion:
        with self._database.changing(user) as change:
            if found := _found(change, protocol, simulated=False):
                raise StoreError(f"This is the same as version {found.number} of {found.name}. Edit that protocol.")
            return filed_protocol(change, protocol, simulated=False)

    def revise(self, user: User, before: tuple[ProtocolVersion, Protocol], protocol: Protocol) -> ProtocolVersion:
        """Replace the protocol as the user saw it. Only a change that results depend on makes a new version."""
        user.must_be_admin("change a protocol")
        version, seen = before
        name = checked_name(protocol.name, "the protocol's name")
        with self._database.changing(user) as change:
            row = change.one(_VERSIONS.where(versions.c.key == version.key))
            if row["out_of_date"] or replace(decoded(change.files, row["content"]), name=row["name"]) != seen:
                raise StoreError("Someone else changed this protocol meanwhile. Discard your changes and look again.")
            others = change.values(sa.select(protocols.c.name).where(protocols.c.key != version.protocol_key))
            if folded(name) in map(folded, others):
                raise StoreError(f"There is already a protocol called {name}. Choose another name.")
            key, number = version.key, version.number
            if layout_of(protocol) == row["layout"]:
                change.update(versions, versions.c.key == key, content=change.keep(_encoded(protocol)))
                change.log("edited protocol", version.protocol_key, "names")
            else:
                number += 1
                key = _add_version(change, version.protocol_key, number, protocol)
            change.update(protocols, protocols.c.key == version.protocol_key, name=name, latest=number)
            return version_of(change, key)
