"""CSV and workbooks that a spreadsheet opens with their accents intact and their text still text."""

import io
import math
from collections.abc import Iterable, Mapping, Sequence

from ..records.csv_text import csv_text

Rows = Iterable[Sequence[object]]


def csv_bytes(rows: Rows) -> bytes:
    return csv_text(rows).encode("utf-8-sig")


def workbook(sheets: Mapping[str, Rows]) -> bytes:
    """Each sheet's first row is its heading. Text is written as text, never as a formula or a link."""
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        bold, as_text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 1)
            sheet.set_column(0, 0, 24, as_text)
            sheet.set_column(1, 200, 16)
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    if isinstance(cell, int | float):
                        if math.isfinite(cell):
                            sheet.write_number(row, column, cell)
                    elif cell:
                        sheet.write_string(row, column, str(cell), None if row else bold)
    return content.getvalue()
