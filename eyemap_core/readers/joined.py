"""Exports that were pasted one below another. Only the first one's header is read, so the others must agree."""

import re
from collections import Counter
from collections.abc import Collection

from ..records import ReadError, first_few
from .cells import key
from .columns import Columns
from .table import Table
from .text import Text

_SUBJECT = re.compile(rb"^[# ]*Subject:[\t ]*([^\t\r\n]+)", re.MULTILINE)
JOINED = "so it is several exports joined together. Give them as separate files."


def check_one_subject(text: Text) -> None:
    names = {name.strip().decode(errors="replace") for block in text.blocks() for name in _SUBJECT.findall(block)}
    if len(names) > 1:
        raise ReadError(f"has a header for each of {first_few(sorted(names))}, {JOINED}")


def check_repeated_headers(table: Table, columns: Columns, used: Collection[int]) -> None:
    """A header is a row that has columns' names in place of two or more of its numbers."""
    names = set(table.keys)
    found = [
        (row, at, key(word)) for at in used for row, word in columns.words.get(at, {}).items() if key(word) in names
    ]
    per_row = Counter(row for row, _, _ in found)
    for row, column, name in found:
        if per_row[row] > 1 and name != table.keys[column]:
            raise ReadError(f"has its columns in another order from line {table.first_line + row + 1}, {JOINED}")
    if max(per_row.values(), default=0) > 1:
        check_one_subject(table.text)
