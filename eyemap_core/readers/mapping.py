"""Asking for a column mapping, and applying it."""

import re
from dataclasses import dataclass, replace
from typing import Any

from ..records import ColumnMapping, ReadError
from .cells import key
from .layout import Layout, Point
from .table import Table

COLUMN_ROLES = ("time", "x", "y", "x_right", "y_right", "duration", "kind", "participant", "stimulus")


def lacking(mapping: ColumnMapping, table: Table) -> list[str]:
    """The columns that the mapping names and the table does not have."""
    return [name for role in COLUMN_ROLES if (name := getattr(mapping, role)) and not _pattern(table, name)]


def applied(mapping: ColumnMapping, layout: Layout, table: Table) -> Layout:
    """`layout`, overruled wherever the mapping says something."""
    found = {role: _pattern(table, getattr(mapping, role)) for role in COLUMN_ROLES}
    chosen = [pattern for pattern in found.values() if pattern]
    if len(set(chosen)) < len(chosen) or (bool(mapping.x), bool(mapping.x_right)) != (
        bool(mapping.y),
        bool(mapping.y_right),
    ):
        raise ReadError("The mapping needs a y column for each x column, and each column can have one role only.")
    if mapping.rate_hz is not None and not 5 <= mapping.rate_hz <= 5000:
        raise ReadError(f"The sampling rate is {mapping.rate_hz:g} Hz; expected 5 to 5000.")
    x, y, x_right, y_right = (found.pop(role) for role in ("x", "y", "x_right", "y_right"))
    stated_points = [Point(x, y, "left"), Point(x_right, y_right, "right")] if x_right else [Point(x, y)]
    flags = {(point.x, point.y): point.lost for point in layout.points}
    points = tuple(replace(point, lost=flags.get((point.x, point.y))) for point in stated_points)
    units = {name: getattr(mapping, name) for name in ("time_unit", "rate_hz", "position_unit", "origin")}
    stated: dict[str, Any] = {name: value for name, value in (found | units).items() if value}
    if mapping.rate_hz and not mapping.time:
        stated["time"] = ""
    return replace(layout, points=points if x else layout.points, **stated)


def _pattern(table: Table, name: str) -> str:
    if key(name) in table.keys:
        return re.escape(key(name))
    return re.escape(table.keys[int(name) - 1]) if name.isdecimal() and 0 < int(name[:6]) <= len(table.keys) else ""


@dataclass(frozen=True)
class Preview:
    """The start of a table that needs a mapping, why it does, and our best guess."""

    file: str
    doubt: str
    names: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    guess: ColumnMapping

    @property
    def signature(self) -> str:
        """The same for all tables with these columns and values of the same magnitude."""
        return "\t".join([*map(key, self.names), str(self.guess.time_unit), str(self.guess.position_unit)])


class MappingNeeded(ReadError):
    def __init__(self, message: str, preview: Preview) -> None:
        super().__init__(message)
        self.preview = preview


class Doubt(Exception):
    """Raised within the readers with what is unclear about a table; it reaches the user as `MappingNeeded`."""
