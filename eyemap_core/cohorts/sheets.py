"""Small tables that people type: the label sheet and visits.csv."""

import csv
import io
import re
from dataclasses import dataclass

from ..readers.cells import is_missing, is_total, key, tidied
from ..readers.dialect import find_dialect
from ..readers.formats.plain import PARTICIPANT
from ..readers.naming import plain_label
from ..readers.table import MAX_COLUMNS
from ..readers.text import Text
from ..records import CohortError

MAX_SHEET_BYTES = 2**24
MAX_SHEET_CELLS = 2_000_000
ID_COLUMN = (
    f"{PARTICIPANT.replace('|name', '')} | (study|research|record|case|anon)?(id|code|pseudonym)"
    " | (hospital|study|record|case|file|clinic|chart)(no|nr|num|number|id) | mrn|uhid|nhsnumber"
)
GROUP_COLUMN = "group | diagnos[ie]s?|dx|diag|diagnose | (diagnostic|patient|participant|study)group | label|class"
_TITLE_ROWS = 20


@dataclass(frozen=True)
class Sheet:
    name: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]

    def find(self, pattern: str) -> str:
        """The first column whose key matches, or nothing. Of alternatives joined by " | ", the earlier wins."""
        found = (name for each in pattern.split(" | ") for name in self.columns if re.fullmatch(each, key(name)))
        return next(found, "")

    def cells(self, column: str) -> list[str]:
        """A column that is not there is empty."""
        place = self.columns.index(column) if column in self.columns else None
        return ["" if place is None or is_missing(row[place]) else row[place] for row in self.rows]

    def ids(self, column: str) -> list[str]:
        return [plain_label(cell) for cell in self.cells(column)]


def read_sheet(text: Text) -> Sheet:
    rows = _rows(text)
    if (width := max(map(len, rows))) > MAX_COLUMNS or width * len(rows) > MAX_SHEET_CELLS:
        raise _too_large(text)
    place = max(range(len(rows[:_TITLE_ROWS])), key=lambda index: _header_likeness(rows[index]))
    header, keys = rows[place], list(map(key, rows[place]))
    kept = [at for at, name in enumerate(header) if name]
    columns = [f"{header[at]} ({at + 1})" if header[at] in header[:at] else header[at] for at in kept]
    body = [row + [""] * len(header) for row in rows[place + 1 :] if list(map(key, row)) != keys]
    return Sheet(text.source.name, tuple(columns), tuple(tuple(row[at] for at in kept) for row in body))


def _too_large(text: Text) -> CohortError:
    return CohortError(
        f"{text.source.name} is too large for a label sheet: the limits are {MAX_SHEET_BYTES >> 20} MB, "
        f"{MAX_COLUMNS:,} columns and {MAX_SHEET_CELLS:,} cells. Keep only the columns that are needed."
    )


def _rows(text: Text) -> list[list[str]]:
    """Without blank rows, comments and totals; at least one."""
    name, content = text.source.name, b""
    for block in text.blocks():
        if len(content := content + block) > MAX_SHEET_BYTES:
            raise _too_large(text)
    dialect = find_dialect(text.head, spaced=False)
    regular = io.StringIO(dialect.regular_block(content).decode(errors="replace"), newline="")
    try:
        lines = csv.reader(regular, delimiter=dialect.delimiter, skipinitialspace=True, strict=False)
        rows = [[tidied(cell) for cell in line] for line in lines]
    except csv.Error as fault:
        raise CohortError(f"{name} cannot be read as a table ({fault}). Save it again as xlsx.") from None
    rows = [row for row in rows if any(row) and not (row[0].startswith(("# ", "sep=", "```")) or is_total(row[0]))]
    is_open = regular.getvalue().count('"') % 2
    if any(len(cell) > 2000 or (is_open and dialect.delimiter in cell) for row in rows for cell in row):
        raise CohortError(f"{name} has a quotation mark that is never closed. Remove it.")
    return rows or [[]]


def _header_likeness(row: list[str]) -> tuple[int, int]:
    heading = Sheet("", tuple(row), ())
    known = sum(bool(heading.find(pattern)) for pattern in (ID_COLUMN, GROUP_COLUMN, "age|sex|gender|file"))
    return known, min(2, sum(map(bool, row)))
