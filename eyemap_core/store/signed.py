"""Signed reports. A later one amends an earlier one, and both are kept."""

import sqlalchemy as sa

from ..records import StoreError, User
from .database import Part, record
from .entries import Report, checked_name
from .results import RESULTS
from .schema import reports, results, visits

_REPORTS = (
    sa.select(reports, results.c.visit, (reports.c.patient != visits.c.patient).label("withdrawn"))
    .select_from(reports.join(results).join(visits))
    .order_by(reports.c.at.desc(), reports.c.number.desc())
)


class Reports(Part):
    def sign(self, user: User, result: str, pdf: bytes, comment: str, signer: str) -> Report:
        """Signing twice with the same comment and name, as by a double click, makes one report."""
        signer = checked_name(signer, "the name of the person who signs")
        with self._database.changing(user) as change:
            made = change.one(RESULTS.add_columns(visits.c.patient).where(results.c.key == result))
            if made["out_of_date"]:
                raise StoreError("The protocol has changed since this result. Analyse the visit again, then sign.")
            patient = made["patient"]
            last = change.first(_REPORTS.where(results.c.visit == made["visit"], reports.c.patient == patient))
            if last and (last["result"], last["comment"], last["signer"]) == (result, comment, signer):
                return record(Report, last)
            number = last["number"] + 1 if last else 1
            key = change.insert(
                reports,
                result=result,
                patient=patient,
                number=number,
                signer=signer,
                comment=comment,
                pdf=change.keep(pdf),
            )
            change.log("signed", patient, f"amendment {number - 1}" if last else "")
            return record(Report, change.one(_REPORTS.where(reports.c.key == key)))

    def of(self, visit: str) -> list[Report]:
        """Newest first."""
        with self._database.reading() as reading:
            return [record(Report, row) for row in reading.rows(_REPORTS.where(results.c.visit == visit))]

    def pdf(self, user: User, key: str) -> bytes:
        with self._database.changing(user) as change:
            row = change.get(reports, key)
            change.log("exported", row["patient"], "signed report")
            return change.files.read(row["pdf"])
