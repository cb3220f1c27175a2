"""What one cell of a table means."""

import math
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

MISSING = ("", ".", "-", "--", "?", "na", "n/a", "n.a.", "nan", "none", "null", "nil", "missing", "#n/a", "\\n")
_ERROR_VALUE = re.compile(r"#[a-z/0]+[!?]|-?1\.#[a-z]+0*|-?nan\(\w*\)|[–—]")
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?"),
}
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")


def tidied(cell: str) -> str:
    """With one form for each letter, and single blanks."""
    return " ".join(unicodedata.normalize("NFKC", cell).replace("\0", "").split())


def is_total(label: str) -> bool:
    """Whether a row that starts so sums up the others."""
    return key(label) in ("total", "totals", "grandtotal", "sum", "mean", "average")


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """What two spellings of a column's name share: its letters and digits, in lower case."""
    return re.sub(r"[\W_]", "", tidied(name).casefold().replace("μ", "u"))


def is_missing(cell: str) -> bool:
    cell = cell.strip().casefold()
    return cell in MISSING or bool(_ERROR_VALUE.fullmatch(cell))


def is_false(cell: str) -> bool:
    return cell.casefold() in ("0", "0.0", "0,0", "false", "no", "invalid", "falsch", "faux")


def number(cell: str, decimal_mark: str = "") -> float | None:
    """The cell's value, NaN if it says missing, or None if it is no number.

    `decimal_mark` is the table's, where known. Without it "1,234" is no number, since it has two readings.
    """
    if decimal_mark != "," and "_" not in cell:
        try:
            return float(cell)
        except ValueError:
            pass
    if is_missing(cell):
        return math.nan
    cell = _SPACED_THOUSANDS.sub("", tidied(cell).lstrip("'").replace("−", "-"))
    mark = decimal_mark if _EITHER_WAY.fullmatch(cell) else _own_mark(cell)
    if not mark and "," in cell:
        return None
    if mark and _GROUPED[mark].fullmatch(cell):
        cell = cell.replace("," if mark == "." else ".", "")
    try:
        return None if "_" in cell else float(cell.replace(",", "."))
    except ValueError:
        return None


def _own_mark(cell: str) -> str:
    """The decimal mark that a number shows by itself, if any."""
    if _EITHER_WAY.fullmatch(cell):
        return ""
    for mark, grouped in _GROUPED.items():
        if grouped.fullmatch(cell):
            return mark
    return "," if "," in cell else "." if "." in cell else ""


def looks_numeric(cell: str) -> bool:
    value = number(cell, ".")
    return value is not None and math.isfinite(value)


def decimal_mark(cells: Iterable[str]) -> str:
    """The decimal mark that most of these cells show, or nothing if none shows one."""
    marks = [_own_mark(cell.strip()) for cell in cells if looks_numeric(cell)]
    return max(".,", key=marks.count) if any(marks) else ""
