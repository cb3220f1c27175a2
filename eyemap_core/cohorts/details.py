"""A label sheet's other columns, less those that say who a person is."""

import math
import re

from ..readers.cells import decimal_mark, key, number
from ..records import LabelMapping
from .sheets import ID_COLUMN, Sheet

_PERSONAL = re.compile(
    ".*(name|birth|born|address|phone|mobile|mail|postcode|zipcode|initials|contact|insurance|notes?|comments?|remarks?).*"
    "|dob.*|tel|ssn|nhs.*|street|nom|nombre|apellidos?|nome|cognome|prenom|geb.*|naissance"
)
_CODE = re.compile(r"[\d -]{6,}")
_FEWEST_TO_TELL = 8
_YEARS = re.compile(r"(?<=\d) ?(years?|yrs?|y)$", re.IGNORECASE)
_DETAIL_NAMES = {"age": "age(in)?(years?|yrs?|y)?", "sex": "sex|gender", "site": "site|centre|center"}


def is_personal(column: str) -> bool:
    return bool(_PERSONAL.fullmatch(key(column)))


def read_details(sheet: Sheet, mapping: LabelMapping) -> dict[str, list[str | float]]:
    """By column and row. Numbers become floats."""
    usual = {sheet.find(pattern): name for name, pattern in _DETAIL_NAMES.items()}
    details: dict[str, list[str | float]] = {}
    for column in sheet.columns:
        identifies = is_personal(column) or Sheet("", (column,), ()).find(ID_COLUMN)
        if column not in (mapping.id_column, mapping.group_column) and not identifies:
            cells = sheet.cells(column)
            values = _as_numbers(cells)
            may_identify = values is None or all(map(_CODE.fullmatch, filter(None, cells)))
            if not (may_identify and _singles_out(cells, sheet.ids(mapping.id_column))):
                details[usual.get(column, column)] = values or [*cells]
    return details


def _as_numbers(cells: list[str]) -> list[str | float] | None:
    """None unless most are numbers. The others are then unknown."""
    mark = decimal_mark(cells)
    values = [number(_YEARS.sub("", cell), mark) if cell else None for cell in cells]
    if sum(value is not None for value in values) <= sum(map(bool, cells)) / 2:
        return None
    return ["" if value is None or not math.isfinite(value) else value for value in values]


def _singles_out(cells: list[str], ids: list[str]) -> bool:
    """Whether nearly everyone has a value of their own, as with a name or a national number under any heading."""
    own = {person: cell for person, cell in zip(ids, cells, strict=True) if person and cell}
    return len(own) >= _FEWEST_TO_TELL and len(set(own.values())) > 0.9 * len(own)
