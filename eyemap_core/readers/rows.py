"""The rows of a table that are gaze, with the columns that a layout names, in their own units."""

import re
from dataclasses import dataclass, field

import numpy as np

from ..records import Bools, Floats, Ints, Kind, ReadError
from .cells import is_total
from .columns import Columns
from .facts import FACT_COLUMNS
from .joined import check_repeated_headers
from .labels import Labels
from .layout import Flag, Layout, Point
from .naming import Hints, plain_label, stimulus_name
from .table import Table
from .trials import changes
from .units import LARGEST_TIME, mask_loss

_SHOWN = re.compile(r".*(stimulus|image|movie|video|instruction) ?(start|end)", re.IGNORECASE)
_LAST_ROWS = 5
_ROWS_AHEAD = 12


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

    def codes(self, role: str) -> Ints:
        return self.labels[role].codes if role in self.labels else np.zeros(len(self), np.uint8)

    def kinds(self, layout: Layout) -> Ints:
        """Without a column that says otherwise, each row is a fixation."""
        if "kind" not in self.labels:
            return np.broadcast_to(np.uint8(Kind.FIXATION), len(self))
        labels = self.labels["kind"]
        return np.array([*map(layout.kind_of, labels.values)], np.uint8)[labels.codes]

    @property
    def boundaries(self) -> list[Ints]:
        """The columns in which a change starts a trial, the participant first."""
        sections = [role for role in self.labels if role.startswith("section ")]
        return [self.codes(role) for role in ("participant", *sections, "trial", "stimulus")]

    @property
    def eyes(self) -> dict[str, tuple[Floats, Floats]]:
        return {role[2:]: (x, self.numbers[f"y {role[2:]}"]) for role, x in self.numbers.items() if role[:2] == "x "}


def load_rows(table: Table, layout: Layout, hints: Hints) -> Rows:
    present = [point for point in reversed(layout.points) if table.has(point.x) and table.has(point.y)]
    points = dict(sorted({point.eye: point for point in present}.items()))
    numbers = {"time": layout.time, "duration": layout.duration, "end": layout.end}
    numbers |= {f"{axis} {eye}": getattr(point, axis) for eye, point in points.items() for axis in "xy"}
    labels = {role: getattr(layout, role) for role in ("participant", "stimulus", "trial", "kind", "index", "eye")}
    labels |= {f"section {index}": pattern for index, pattern in enumerate(layout.sections)}
    labels |= {f"fact {table.keys[column]}": table.keys[column] for column in _found(table, *FACT_COLUMNS)}
    flags = [flag.column for flag in (*layout.skip, layout.lost, *(each.lost for each in points.values())) if flag]
    offsets = (layout.offset.x, layout.offset.y) if layout.offset else ()
    # A message is whatever is not a number in its column, which may well be a column of positions.
    as_numbers = _found(table, *numbers.values(), *offsets, layout.message)
    # A row of totals says so in its first cell, and among events nothing else tells it from one.
    first = {0} if layout.lists_events else set()
    as_labels = (first | _found(table, *labels.values(), *flags, *layout.shown)) - as_numbers
    columns = table.load(as_numbers, as_labels)
    if not columns.size:
        raise ReadError("has a header but no rows, so it is empty or cut short. Export it again.")
    found = {role: column for role, name in (numbers | labels).items() if (column := table.find(name)) is not None}
    rows = Rows(
        {role: columns.numbers[found[role]] for role in numbers if role in found},
        {role: columns.labels[found[role]] for role in labels if found.get(role) in as_labels},
    )
    check_repeated_headers(table, columns, {found[role] for role in rows.numbers})
    keep = _gaze_rows(table, layout, columns, {role: found[role] for role in rows.numbers})
    _positions(rows, points, table, layout, columns)
    keep = _timed_rows(table, layout, rows, found, keep)
    _name_stimuli(rows, _within_trials(_announced(table, layout, columns, hints), rows, keep))
    del columns
    if not keep.all():
        rows.take(keep)
    if not len(rows):
        raise ReadError("has no rows of gaze, so it is empty or cut short. Export it again.")
    return rows


def _found(table: Table, *patterns: str) -> set[int]:
    return {column for column in map(table.find, patterns) if column is not None}


def _flagged(table: Table, columns: Columns, *flags: Flag | None) -> Bools:
    flagged = np.zeros(columns.size, bool)
    for flag in filter(None, flags):
        for column in _found(table, flag.column) & set(columns.labels):
            flagged |= columns.labels[column].where(flag.test)
    return flagged


def _gaze_rows(table: Table, layout: Layout, columns: Columns, roles: dict[str, int]) -> Bools:
    """A row with no number is a title, a blank line or a repeated header. Text among numbers is a fault."""
    keep = np.zeros(columns.size, bool)
    for column in roles.values():
        keep |= np.isfinite(columns.numbers[column])
    if "time" not in roles and not layout.lists_events and keep.any():
        keep[keep.argmax() : len(keep) - keep[::-1].argmax()] = True
    keep &= ~_flagged(table, columns, *layout.skip)
    if 0 in columns.labels:
        keep[-_LAST_ROWS:] &= ~columns.labels[0][-_LAST_ROWS:].where(is_total)
    for column in roles.values():
        for row, word in columns.words.get(column, {}).items():
            if keep[row] and (any(map(str.isdigit, word)) or (column == roles.get("time") and not is_total(word))):
                raise ReadError(
                    f"has {word[:40]!r} in {_place(table, row, column)}, "
                    "where a plain number such as 1234.5 should be. Correct it, or export the file again."
                )
    return keep


def _timed_rows(table: Table, layout: Layout, rows: Rows, found: dict[str, int], keep: Bools) -> Bools:
    """Of `keep`, the rows that have their times. A listed fixation with a position must, or it would go uncounted."""
    needed = np.zeros_like(keep)
    if layout.lists_events:
        seen = np.any([np.isfinite(x) for x, _ in rows.eyes.values()], axis=0)
        needed = keep & seen & (rows.kinds(layout) == Kind.FIXATION)
    for role in (role for role in ("time", "duration", "end") if role in rows.numbers):
        keep = keep & (np.abs(rows.numbers[role]) < LARGEST_TIME)
        if (lacking := needed & ~keep).any():
            raise ReadError(
                f"has a fixation with no time in {_place(table, int(lacking.argmax()), found[role])}. "
                "Fill it in, or delete the line to use the rest."
            )
    return keep


def _place(table: Table, row: int, column: int) -> str:
    return f"line {table.first_line + row + 1}, column {table.names[column]!r}"


def _announced(table: Table, layout: Layout, columns: Columns, hints: Hints) -> dict[int, str]:
    """The rows at which a stimulus appears, or with no name disappears."""
    shown = {}
    for column in _found(table, layout.message):
        messages = columns.words.get(column, {})
        fresh = {row: text for row, text in sorted(messages.items()) if messages.get(row - 1) != text}
        shown = {row: name for row, text in fresh.items() if (name := hints.stimulus_in(text))}
    if len(_found(table, *layout.shown)) == 2:
        events, names = (columns.labels[table.keys.index(pattern)] for pattern in layout.shown)
        for row in np.flatnonzero(events.where(_SHOWN.fullmatch)).tolist():
            shown[row] = stimulus_name(names.at(row)) if events.at(row).casefold().endswith("start") else ""
    return shown


def _within_trials(shown: dict[int, str], rows: Rows, keep: Bools) -> dict[int, str]:
    """A stimulus ends with its numbered trial, unless it was announced just ahead of the next."""
    if not shown or "trial" not in rows.labels:
        return shown
    new_trial = changes(rows.codes("trial")[keep])
    for start in np.flatnonzero(keep)[new_trial].tolist() if new_trial.any() else ():
        ahead = [row for row in range(start - _ROWS_AHEAD, start + 1) if row in shown]
        shown[start] = shown.pop(ahead[-1]) if ahead else ""
    return dict(sorted(shown.items()))


def _name_stimuli(rows: Rows, shown: dict[int, str]) -> None:
    for role in rows.labels:
        rows.labels[role] = rows.labels[role].renamed(stimulus_name if role == "stimulus" else plain_label).unified()
        if role in ("participant", "stimulus", "trial"):
            rows.labels[role] = rows.labels[role].filled_down()
    if shown and not ("stimulus" in rows.labels and rows.labels["stimulus"].where(bool).any()):
        codes = np.arange(len(shown) + 1, dtype=np.min_scalar_type(len(shown)))
        rows.labels["stimulus"] = Labels(np.repeat(codes, np.diff([0, *shown, len(rows)])), ["", *shown.values()])


def _positions(rows: Rows, points: dict[str, Point], table: Table, layout: Layout, columns: Columns) -> None:
    """Blank each eye's loss. The tracker's own combination is used only if no single eye has any gaze."""
    for eye, (x, y) in rows.eyes.items():
        x[_flagged(table, columns, points[eye].lost, layout.lost)] = np.nan
        mask_loss(x, y)
        for values, pattern in ((x, layout.offset.x), (y, layout.offset.y)) if layout.offset else ():
            for column in _found(table, pattern):
                values += np.nan_to_num(columns.numbers[column])
    seen = [eye for eye, (x, _) in rows.eyes.items() if not np.isnan(x).all()]
    used = [eye for eye in seen if eye] or seen or list(points)[:1]
    for eye in set(points) - set(used):
        del rows.numbers[f"x {eye}"], rows.numbers[f"y {eye}"]
