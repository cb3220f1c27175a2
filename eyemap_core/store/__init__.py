"""The clinic's records: a database, files beside it, migrations, the model registry and the audit log."""

from ..records import User
from .backups import Backup
from .clinic import Store, open_store
from .entries import (
    CONTROL,
    Activation,
    Control,
    Inputs,
    OpenedVisit,
    Patient,
    PatientDetails,
    ProtocolVersion,
    Report,
    StoredModel,
    StoredResult,
    StoredVisit,
    VisitDetails,
)
from .erasure import Reach
from .location import Location
