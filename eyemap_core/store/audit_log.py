"""Who did what, and when. The database itself refuses to change or delete an entry."""

import datetime as dt
from dataclasses import dataclass

import sqlalchemy as sa

from ..records import User
from .database import Part, record
from .schema import audit, now, patients

_ONE_VIEWING = dt.timedelta(minutes=10)
_CHANGES = ("imported", "edited", "relabelled", "moved visit", "analysed", "edited protocol", "erased", "restored")


@dataclass(frozen=True)
class Entry:
    """`subject` is the key of a patient, a model or a protocol. No entry holds a patient's id."""

    at: dt.datetime
    author: str
    action: str
    subject: str
    detail: str


class AuditLog(Part):
    def record(self, user: User, action: str, subject: str = "", detail: str = "") -> None:
        with self._database.changing(user) as change:
            change.log(action, subject, detail)

    def viewed(self, user: User, patient: str) -> None:
        """A page runs again at every click, so looks that follow closely make one entry. Refuses if erased."""
        same = (audit.c.subject == patient, audit.c.author == user.name, audit.c.action == "viewed")
        with self._database.reading() as reading:
            reading.get(patients, patient)
            known = reading.count(audit, *same, audit.c.at > now() - _ONE_VIEWING)
        if not known:
            self.record(user, "viewed", patient)

    def entries(self, *, subject: str = "", action: str = "", limit: int | None = None) -> list[Entry]:
        """Newest first."""
        wanted = {name: value for name, value in {"subject": subject, "action": action}.items() if value}
        query = audit.select().filter_by(**wanted).order_by(audit.c.at.desc(), audit.c.key).limit(limit)
        with self._database.reading() as reading:
            return [record(Entry, row) for row in reading.rows(query)]

    def last_change(self) -> str:
        """Differs after every change to the patients, their visits or the protocols. Empty before the first."""
        query = sa.select(audit.c.key).where(audit.c.action.in_(_CHANGES)).order_by(audit.c.at.desc()).limit(1)
        with self._database.reading() as reading:
            return "".join(reading.values(query))

    def actions(self) -> list[str]:
        with self._database.reading() as reading:
            return sorted(reading.values(sa.select(audit.c.action).distinct()))
