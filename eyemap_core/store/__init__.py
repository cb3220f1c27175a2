"""The clinic's records: a database, files beside it, migrations, the model registry and the audit log."""

from typing import TYPE_CHECKING, Any

from ..records import User
from .entries import (
    CONTROL,
    Activation,
    Inputs,
    OpenedVisit,
    Patient,
    PatientDetails,
    ProtocolVersion,
    Report,
    StoredControl,
    StoredModel,
    StoredResult,
    StoredVisit,
    VisitDetails,
)
from .location import Location

if TYPE_CHECKING:
    from .clinic import Store, open_store


def __getattr__(name: str) -> Any:
    """SQLAlchemy is loaded only when a store is wanted, which the dashboard's first screen does not."""
    if name not in ("Store", "open_store"):
        raise AttributeError(name)
    from . import clinic

    return getattr(clinic, name)
