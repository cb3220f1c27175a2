"""The declaration of a kind of table: its columns, units and marks of loss.

Columns are named by patterns over their keys (`cells.key`). A column that a file lacks is passed over, unless it is
the time, every position, or one of `needs`.
"""

from collections.abc import Callable
from dataclasses import dataclass

from ..records.mapping import Origin, PositionUnit, TimeUnit
from .table import Table
from .trials import kind_of


@dataclass(frozen=True)
class Flag:
    """A column, and a test of its text."""

    column: str
    test: Callable[[str], object]


@dataclass(frozen=True)
class Point:
    """A pair of position columns. `eye` is "left", "right", or empty for the tracker's own combination."""

    x: str
    y: str
    eye: str = ""
    lost: Flag | None = None


@dataclass(frozen=True)
class Layout:
    """With `duration` or `end` each row is an event, and otherwise a sample.

    A unit of None is taken from the column's name or worked out from the values. `offset` is added to positions that
    count from the picture's corner. `skip` marks rows that are not gaze, and `lost` rows with no valid eye.

    A change in `participant`, `stimulus`, `trial` or any of `sections` starts a trial. Where `stimulus` says nothing,
    it comes from a `message` that names one, or from `shown`: a column of start and end events, and one of names.

    `kind` labels a row as a fixation, saccade or blink, and `index` numbers the events. `eye` says whose event it is.
    `adapt` makes any choice that takes a look at the table.
    """

    format: str
    tracker: str
    time: str
    points: tuple[Point, ...]
    needs: tuple[str, ...] = ()
    time_unit: TimeUnit | None = None
    rate_hz: float | None = None
    duration: str = ""
    end: str = ""
    position_unit: PositionUnit | None = "px"
    origin: Origin = "top-left"
    origin_shown_by: str = ""
    """A column without which the origin is in doubt."""
    offset: Point | None = None
    skip: tuple[Flag, ...] = ()
    lost: Flag | None = None
    participant: str = ""
    stimulus: str = ""
    trial: str = ""
    sections: tuple[str, ...] = ()
    shown: tuple[str, ...] = ()
    message: str = ""
    kind: str = ""
    kind_of: Callable[[str], int] = kind_of
    index: str = ""
    eye: str = ""
    adapt: Callable[["Layout", Table], "Layout"] | None = None

    @property
    def lists_events(self) -> bool:
        return bool(self.duration or self.end)

    def fitted(self, table: Table) -> "Layout | None":
        """This layout as it applies to the table, or None if the table is of another kind."""
        required = [*self.needs, *filter(None, [self.time, self.duration or self.end])]
        if all(map(table.has, required)) and any(table.has(each.x) and table.has(each.y) for each in self.points):
            return self.adapt(self, table) if self.adapt else self
        return None
