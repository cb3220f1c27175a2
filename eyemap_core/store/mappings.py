"""How the user said that a kind of table should be read, so that they are asked only once."""

from dataclasses import asdict

from ..readers import ColumnMapping
from ..records import User
from .database import Part
from .files import digest_of
from .schema import mappings


class Mappings(Part):
    """Kept by a digest of the table's signature, since a table without headers has data in its first row."""

    def remember(self, user: User, signature: str, mapping: ColumnMapping) -> None:
        header = digest_of(signature.encode())
        with self._database.changing(user) as change:
            change.delete(mappings, mappings.c.header == header)
            change.insert(mappings, header=header, content=asdict(mapping))

    def recall(self, signature: str) -> ColumnMapping | None:
        with self._database.reading() as reading:
            row = reading.first(mappings.select().filter_by(header=digest_of(signature.encode())))
        return ColumnMapping(**row["content"]) if row else None
