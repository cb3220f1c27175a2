"""Whether a backup's tables hold what EyeMap writes. SQLite lets an edited or decayed file hold anything."""

import datetime as dt
from collections.abc import Set

import sqlalchemy as sa
from pydantic import TypeAdapter
from safetensors import SafetensorError

from ..records import ColumnMapping, EyeMapError
from .database import Reading
from .files import Files
from .packed import unpack
from .patients import patient_from
from .protocols import decoded
from .results import Method
from .schema import Moment, Text, mappings, metadata, patients, results, versions, visits

_KINDS = {Text: str, Moment: dt.datetime, sa.Date: dt.date, sa.Boolean: bool, sa.Float: float, sa.JSON: dict}
_FAULTS = (ValueError, TypeError, LookupError, OverflowError, SafetensorError, EyeMapError, sa.exc.DBAPIError)


def has_sound_rows(backup: Reading) -> bool:
    try:
        for row in backup.rows(patients.select()):
            patient_from(row)
        for method in backup.values(sa.select(results.c.method)):
            Method.model_validate(method)
        TypeAdapter(list[ColumnMapping]).validate_python(backup.values(sa.select(mappings.c.content)))
        return all(
            isinstance(value, _KINDS.get(type(column.type), int)) or (value is None and column.nullable)
            for table in metadata.sorted_tables
            for row in backup.connection.execute(table.select())
            for column, value in zip(table.c, row, strict=True)
        )
    except (*_FAULTS, AttributeError):
        return False


def has_sound_files(backup: Reading, files: Files, lost: Set[str]) -> bool:
    """Whether each visit's trials and each protocol can be read."""
    try:
        for digest in set(backup.values(sa.select(visits.c.trials))) - lost:
            unpack(files.read(digest), "")
        for digest in set(backup.values(sa.select(versions.c.content))) - lost:
            decoded(files, digest)
    except _FAULTS:
        return False
    return True
