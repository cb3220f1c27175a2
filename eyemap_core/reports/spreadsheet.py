"""CSV that a spreadsheet opens with its accents intact and its text still text."""

from collections.abc import Iterable, Sequence

from ..records.csv_text import csv_text


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    return csv_text(rows).encode("utf-8-sig")
