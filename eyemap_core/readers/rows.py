"""The rows of a table that are gaze, with the columns that a layout names, in their own units."""

from dataclasses import dataclass, field

import numpy as np

from ..records import Bools, Floats, Ints, ReadError
from .columns import Columns, Labels
from .facts import FACT_COLUMNS
from .layout import Flag, Layout, Point
from .naming import Hints, plain_label, stimulus_name
from .table import Table
from .units import mask_loss


@dataclass
class Rows:
    """Parallel columns by role. Positions are under "x left", "y left" and so on, with loss blanked."""

    numbers: dict[str, Floats] = field(default_factory=dict)
    labels: dict[str, Labels] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(next(iter(self.numbers.values())))

    def take(self, rows: Bools | Ints) -> None:
        """Keep these rows. One column is copied at a time, to spare memory."""
        for role in self.numbers:
            self.numbers[role] = self.numbers[role][rows]
        for role in self.labels:
            self.labels[role] = self.labels[role][rows]

    def label(self, role: str, row: int) -> str:
        return self.labels[role].at(row) if role in self.labels else ""

    @property
    def eyes(self) -> dict[str, tuple[Floats, Floats]]:
        return {role[2:]: (x, self.numbers[f"y {role[2:]}"]) for role, x in self.numbers.items() if role[:2] == "x "}


def load_rows(table: Table, layout: Layout, hints: Hints) -> Rows:
    points = {each.eye: each for each in reversed(layout.points) if table.has(each.x) and table.has(each.y)}
    points = dict(sorted(points.items()))
    numbers = {"time": layout.time, "duration": layout.duration, "end": layout.end}
    numbers |= {f"{axis} {eye}": getattr(point, axis) for eye, point in points.items() for axis in "xy"}
    labels = {role: getattr(layout, role) for role in ("participant", "stimulus", "kind", "index", "eye")}
    labels |= {f"trial {index}": pattern for index, pattern in enumerate(layout.trial)}
    labels |= {f"fact {table.keys[column]}": table.keys[column] for column in _found(table, *FACT_COLUMNS)}
    flags = [flag.column for flag in (layout.skip, *(point.lost for point in points.values())) if flag]
    # A message is whatever is not a number in its column, which may well be a column of positions.
    as_numbers = _found(table, *numbers.values(), layout.message)
    as_labels = _found(table, *labels.values(), *flags) - as_numbers
    columns = table.load(as_numbers, as_labels)
    if not columns.size:
        raise ReadError("has a header but no rows, so it is empty or cut short. Export it again.")

    found = {role: column for role, name in (numbers | labels).items() if (column := table.find(name)) is not None}
    rows = Rows(
        {role: columns.numbers[found[role]] for role in numbers if role in found},
        {role: columns.labels[found[role]] for role in labels if found.get(role) in as_labels},
    )
    keep = _gaze_rows(table, layout, columns, {role: found[role] for role in rows.numbers})
    _tidy_labels(rows, columns.words.get(table.find(layout.message), {}), hints)  # type: ignore[arg-type]
    _mask(rows, points, table, columns)
    del columns
    if not keep.all():
        rows.take(keep)
    if not len(rows):
        raise ReadError("has no rows of gaze. Check what was chosen for export, and export it again.")
    return rows


def _found(table: Table, *patterns: str) -> set[int]:
    return {column for column in map(table.find, patterns) if column is not None}


def _flagged(flag: Flag | None, table: Table, columns: Columns) -> Bools:
    column = table.find(flag.column) if flag else None
    if flag and column in columns.labels:
        return columns.labels[column].where(flag.test)
    return np.zeros(columns.size, bool)


def _gaze_rows(table: Table, layout: Layout, columns: Columns, roles: dict[str, int]) -> Bools:
    """Rows with no number at all are titles, totals, blank lines or a repeated header; text among numbers is a fault."""
    keep = np.zeros(columns.size, bool)
    for column in roles.values():
        keep |= np.isfinite(columns.numbers[column])
    if "time" not in roles and not layout.lists_events and keep.any():
        keep[keep.argmax() : len(keep) - keep[::-1].argmax()] = True
    keep &= ~_flagged(layout.skip, table, columns)
    for column in roles.values():
        for row, word in columns.words.get(column, {}).items():
            if keep[row] and (column == roles.get("time") or any(map(str.isdigit, word))):
                is_footer = np.count_nonzero(keep[row:]) <= 3 and not any(map(str.isdigit, word))
                if not is_footer:
                    raise ReadError(
                        f"has {word[:40]!r} in line {table.first_line + row + 1}, column {table.names[column]!r}, "
                        "where a plain number such as 1234.5 should be. Correct it, or export the file again."
                    )
    for role in {"time", "duration", "end"} & set(roles):
        keep &= np.abs(columns.numbers[roles[role]]) < 1e19
    return keep


def _tidy_labels(rows: Rows, messages: dict[int, str], hints: Hints) -> None:
    for role in rows.labels:
        rows.labels[role] = rows.labels[role].renamed(stimulus_name if role == "stimulus" else plain_label)
    shown = {row: name for row, message in sorted(messages.items()) if (name := hints.stimulus_in(message))}
    if shown and not ("stimulus" in rows.labels and rows.labels["stimulus"].where(bool).any()):
        codes = np.arange(len(shown) + 1, dtype=np.min_scalar_type(len(shown)))
        rows.labels["stimulus"] = Labels(np.repeat(codes, np.diff([0, *shown, len(rows)])), ["", *shown.values()])


def _mask(rows: Rows, points: dict[str, Point], table: Table, columns: Columns) -> None:
    """Blank each eye's loss. The tracker's own combination is used only if no single eye has any gaze."""
    for eye, (x, y) in rows.eyes.items():
        x[_flagged(points[eye].lost, table, columns)] = np.nan
        mask_loss(x, y)
    seen = [eye for eye, (x, _) in rows.eyes.items() if not np.isnan(x).all()]
    used = [eye for eye in seen if eye] or seen or list(points)[:1]
    for eye in set(points) - set(used):
        del rows.numbers[f"x {eye}"], rows.numbers[f"y {eye}"]
