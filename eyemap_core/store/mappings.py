"""How the user said that a kind of table should be read, so that they are asked only once."""

import json
from collections.abc import Sequence
from typing import Any

from ..records import User
from .database import Part
from .files import digest_of
from .schema import mappings


def mapping_from(saved: dict[str, Any]) -> Any:
    return saved


def _key(header: Sequence[str]) -> str:
    """A digest, since the first row of a table without headers could name a patient."""
    return digest_of(json.dumps(list(header)).encode())


class Mappings(Part):
    def remember(self, user: User, header: Sequence[str], mapping: Any) -> None:
        with self._database.changing(user) as change:
            change.delete(mappings, mappings.c.header == _key(header))
            change.insert(mappings, header=_key(header), content=mapping)

    def recall(self, header: Sequence[str]) -> Any:
        with self._database.reading() as reading:
            row = reading.first(mappings.select().filter_by(header=_key(header)))
        return mapping_from(row["content"]) if row else None
