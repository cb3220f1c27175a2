"""How a table's lines divide into cells."""

import csv
import re
from collections import Counter
from dataclasses import dataclass

from .cells import looks_numeric

_SAMPLE_LINES = 12
_WRAPPED = re.compile(r'"((?:[^"]|"")*)"')


@dataclass(frozen=True)
class Dialect:
    """`gap` is the pattern of blanks that stands for a tab. `wrapped` means that each line is quoted as a whole."""

    delimiter: str = "\t"
    quoted: bool = False
    gap: str = ""
    wrapped: bool = False

    def regular(self, line: str) -> str:
        """The line as an ordinary CSV parser expects it."""
        if self.wrapped and (inside := _WRAPPED.fullmatch(line.strip())):
            line = inside[1].replace('""', '"')
        return re.sub(self.gap, "\t", line.strip()) if self.gap else line

    def regular_block(self, block: bytes) -> bytes:
        if not (self.gap or self.wrapped):
            return block
        return "\n".join(map(self.regular, block.decode(errors="replace").split("\n"))).encode()

    def split(self, line: str) -> list[str]:
        """The cells of a line that is already regular."""
        if self.quoted and '"' in line:
            try:
                return next(csv.reader([line], delimiter=self.delimiter, skipinitialspace=True))
            except csv.Error:
                pass
        return line.split(self.delimiter)

    def cells(self, line: str) -> list[str]:
        return [cell.strip() for cell in self.split(self.regular(line))]


def find_dialect(head: list[str], spaced: bool = True) -> Dialect:
    """The dialect that finds the most numbers in the last of these lines, or else the most rows of equal width."""
    lines = [line for line in head if line.strip(" \t,;") and not line.startswith("#")][-_SAMPLE_LINES:]
    wrapped = bool(lines) and all(_WRAPPED.fullmatch(line.strip()) for line in lines)
    # Trackers write typed quotation marks into tab-separated text as they are.
    tabs_quoted = any(re.search(r'(^|\t)"[^"\t]*"(\t|$)', line) for line in head if '"' in line)
    dialects = [Dialect(mark, mark != "\t" or tabs_quoted, wrapped=wrapped) for mark in "\t;,|"]
    best = max(dialects, key=lambda dialect: _fit(dialect, lines))
    if not spaced or (_fit(best, lines)[0] >= len(lines) - 1 and _fit(best, lines)[1]):
        return best
    single_blanks = any(re.search(r"\d [-\d]", line) for line in lines)
    blanks = Dialect("\t", tabs_quoted or any('"' in line for line in lines), r"\s+" if single_blanks else r"\s{2,}|\t")
    return blanks if _fit(blanks, lines)[0] > max(len(lines), 2 * _fit(best, lines)[0]) else best


def _fit(dialect: Dialect, lines: list[str]) -> tuple[int, int]:
    rows = [row for row in map(dialect.cells, lines) if len(row) > 1]
    return sum(looks_numeric(cell) for row in rows for cell in row), max(Counter(map(len, rows)).values(), default=0)
