"""What goes into the store and what comes out."""

import datetime as dt
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..readers import ColumnMapping
from ..records import Correction, Geometry, Groups, Protocol, StoreError, Visit

CONTROL = Groups().control
MAX_NAME_CHARACTERS = 80
MAX_AGE_YEARS = 120


def folded(name: str) -> str:
    """What two typings of one name share."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def checked_name(name: str, what: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME_CHARACTERS or not name.isprintable():
        raise StoreError(f"Give {what}, in 1 to {MAX_NAME_CHARACTERS} visible characters.")
    return name


@dataclass(frozen=True)
class PatientDetails:
    """`age` is in years, on the day `age_on`. `clinical` holds optional fields, such as the Hoehn and Yahr stage."""

    pseudonym: str
    age: float | None = None
    age_on: dt.date | None = None
    sex: str = ""
    clinical: Mapping[str, str | float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "pseudonym", checked_name(self.pseudonym, "the patient's id"))
        if self.age is not None and not 0 <= self.age <= MAX_AGE_YEARS:
            raise StoreError(f"The age of {self.pseudonym} is {self.age:g}; expected 0 to {MAX_AGE_YEARS} years.")

    def age_at(self, date: dt.date | None) -> float | None:
        if self.age is None or self.age_on is None or date is None:
            return self.age
        return self.age + round((date - self.age_on).days / 365.25)


@dataclass(frozen=True)
class Patient:
    """`group` is the current label, or empty. `revision` lets an edit notice that another came first."""

    key: str
    details: PatientDetails
    group: str
    simulated: bool
    revision: int


@dataclass(frozen=True)
class Label:
    group: str
    basis: str
    author: str
    at: dt.datetime


@dataclass(frozen=True)
class VisitDetails:
    date: dt.date | None = None
    medication: str = ""
    eyewear: str = ""
    notes: str = ""


@dataclass(frozen=True)
class StoredVisit:
    key: str
    patient: str
    details: VisitDetails
    revision: int
    saved_at: dt.datetime


@dataclass(frozen=True)
class Original:
    """A file as it was uploaded. A shared one holds other people too."""

    key: str
    name: str
    size: int
    shared: bool


@dataclass(frozen=True)
class Inputs:
    """What, beside the files and the model, an analysis was made from."""

    protocol: Protocol = field(default_factory=Protocol)
    geometry: Geometry = field(default_factory=Geometry)
    mapping: ColumnMapping | None = None
    corrections: tuple[Correction, ...] = ()


@dataclass(frozen=True)
class StoredResult:
    """`content` is `reports.result_dict`. Out of date means that the protocol has a version after `version`."""

    key: str
    visit: str
    at: dt.datetime
    author: str
    model_id: str | None
    version: str
    out_of_date: bool
    fused: float | None
    content: Mapping[str, Any]


@dataclass(frozen=True)
class OpenedVisit:
    patient: Patient
    stored: StoredVisit
    visit: Visit
    inputs: Inputs
    result: StoredResult


@dataclass(frozen=True)
class StoredControl:
    patient: str
    visit: str
    age: float | None
    content: Mapping[str, Any]


@dataclass(frozen=True)
class Report:
    """A `number` above 1 is an amendment. A report is withdrawn when its visit has moved to another patient."""

    key: str
    visit: str
    result: str
    number: int
    at: dt.datetime
    signer: str
    comment: str
    withdrawn: bool


@dataclass(frozen=True)
class ProtocolVersion:
    """A simulated protocol came with simulated data. Its screen is made up, and is never lent to a real recording."""

    key: str
    protocol_key: str
    name: str
    number: int
    out_of_date: bool
    simulated: bool


@dataclass(frozen=True)
class StoredModel:
    """A retired model's bundle was deleted when one of its people was erased."""

    id: str
    name: str
    version: str
    protocol_key: str
    simulated: bool
    at: dt.datetime
    author: str
    active: bool
    out_of_date: bool
    retired: bool


@dataclass(frozen=True)
class Activation:
    model_id: str
    approved_by: str
    author: str
    at: dt.datetime
