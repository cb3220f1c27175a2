"""A text as a table: its header, its first rows, and any of its columns in full."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..records import Floats
from .cells import decimal_mark, key, looks_numeric, number
from .columns import Columns, Request, load_columns
from .dialect import Dialect, find_dialect
from .text import Text

MAX_COLUMNS = 2000
_HEADER_LINES = 300
_HEAD_ROWS = 400
CUT_SHORT = (
    "ends in the middle of a row, so it was cut short. Copy or export it again. "
    "To use the part that is there, delete the last line."
)


@dataclass(frozen=True)
class Table:
    """`first_line` is where the data starts, counting from zero. Without a header, columns are named by number."""

    text: Text
    dialect: Dialect
    header: tuple[str, ...]
    first_line: int

    @cached_property
    def rows(self) -> list[list[str]]:
        """The first rows, as text."""
        rows = map(self.dialect.cells, self.text.head[self.first_line : self.first_line + _HEAD_ROWS])
        return [row for row in rows if any(row)]

    @cached_property
    def names(self) -> tuple[str, ...]:
        """A distinct name for each column."""
        header = self.header or ("",) * max(map(len, self.rows[-5:]), default=0)
        seen: dict[str, str] = {}
        for position, name in enumerate(header, 1):
            name = name if key(name) and key(name) not in seen else f"{name} column {position}".strip()
            seen[key(name) if key(name) not in seen else str(position)] = name
        return tuple(seen.values())

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tuple(map(key, self.names))

    @property
    def preamble(self) -> list[str]:
        return self.text.head[: self.first_line - bool(self.header)]

    def find(self, pattern: str) -> int | None:
        """The first column whose key matches. Of alternatives joined by " | ", the earlier wins."""
        for wanted in pattern.split(" | ") if pattern else ():
            matches = re.compile(wanted).fullmatch
            for column, name in enumerate(self.keys):
                if matches(name):
                    return column
        return None

    def name(self, pattern: str) -> str:
        column = self.find(pattern)
        return "" if column is None else self.names[column]

    def has(self, pattern: str) -> bool:
        return self.find(pattern) is not None

    def cells(self, column: int) -> list[str]:
        return [row[column] if column < len(row) else "" for row in self.rows]

    def glimpse(self, column: int) -> Floats:
        """The column's first numbers, without the missing ones."""
        cells = self.cells(column)
        mark = decimal_mark(cells[:40])
        values = np.array([number(cell, mark) for cell in cells], float)
        return values[np.isfinite(values)]

    def load(self, numbers: Collection[int], labels: Collection[int]) -> Columns:
        cells = {column: self.cells(column) for column in numbers}
        mark = decimal_mark(cell for each in cells.values() for cell in (*each[:20], *each[20::10]))
        origins = {column: int(each[0]) for column, each in cells.items() if each and re.fullmatch(r"1\d{18}", each[0])}
        request = Request(self.dialect, numbers, labels, mark, origins if len(origins) == 1 else {})
        return load_columns((block, request) for block in self._body())

    def _body(self) -> Iterator[bytes]:
        previous = b""
        for index, block in enumerate(self.text.blocks()):
            if index == 0 and self.first_line:
                block = b"".join(block.split(b"\n", self.first_line)[self.first_line :])
            elif not block.endswith(b"\n") and self._is_cut(previous, block):
                raise self.text.source.refusal(CUT_SHORT)
            yield (previous := block)

    def _is_cut(self, previous: bytes, last: bytes) -> bool:
        """Whether the unfinished last line starts like a row of data, but has fewer cells than those before it."""
        lines = previous[-20_000:].decode(errors="replace").split("\n")[-30:]
        rows = [row for row in map(self.dialect.cells, lines[len(lines) > 2 :]) if any(row) and "MSG" not in row]
        cells = self.dialect.cells(last.decode(errors="replace"))
        if not rows or not any(cells) or "MSG" in cells:
            return False
        filled = min(max(place for place, cell in enumerate(row, 1) if cell) for row in rows)
        alike = looks_numeric(cells[0]) if looks_numeric(rows[-1][0]) else rows[-1][0].startswith(cells[0])
        return alike and len(cells) < filled


def candidates(text: Text) -> list[Table]:
    """The text as a table under each line that could be its header, the likeliest first, and last with no header."""
    dialect = find_dialect(text.head)
    lines = text.head[:_HEADER_LINES]
    tables: list[Table] = []
    data_lines = []
    for index, line in enumerate(lines):
        cells = dialect.cells(line)
        if len(cells) > MAX_COLUMNS:
            raise text.source.refusal(f"has {len(cells):,} columns; the limit is {MAX_COLUMNS:,}. Export fewer.")
        filled = [cell for cell in cells if cell]
        numeric = sum(map(looks_numeric, filled[:12]))
        # Table libraries number the columns that have no names.
        if numeric >= 2 and not line.startswith("#") and (index or filled != list(map(str, range(len(filled))))):
            data_lines.append(index)
        elif len(filled) >= 2 and not line.startswith("##") and len(tables) < 40:
            tables.append(_under_header(text, dialect, cells, index))
        if len(data_lines) > 20:
            break
    tables.sort(key=lambda table: -sum(map(bool, table.header)))
    widths = [len(dialect.cells(lines[index])) for index in data_lines]
    first = next((index for index, width in zip(data_lines, widths, strict=True) if width >= widths[-1]), 0)
    above = [table for table in tables if not data_lines or table.first_line <= data_lines[-1]]
    return [*above, Table(text, dialect, (), first)]


def _under_header(text: Text, dialect: Dialect, header: list[str], line: int) -> Table:
    if dialect.gap and header[0] == "#":
        header = header[1:]
    rows = [dialect.cells(each) for each in text.head[line + 1 : line + 6] if each.strip()]
    # R leaves the row names out of the header.
    if len(rows) > 1 and all(len(row) == len(header) + 1 and row[-1] and row[0].isdecimal() for row in rows):
        counts_rows = [row[0] for row in rows] == [str(count) for count in range(1, len(rows) + 1)]
        header = ["", *header] if counts_rows else header
    return Table(text, dialect, tuple(header), line + 1)
