"""The declaration of a kind of table: its columns, units and marks of loss.

Columns are named by patterns over their keys (`cells.key`). A column that a file lacks is passed over, unless it is
the time, every position, or one of `needs`.
"""

from collections.abc import Callable
from dataclasses import dataclass

from ..records.mapping import Origin, PositionUnit, TimeUnit
from .table import Table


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

    A unit of None is taken from the column's name or worked out from the values. `skip` marks rows that are not gaze.
    A change in `participant`, `stimulus` or any of `trial` starts a trial, and so does a `message` that names a
    stimulus. `kind` labels a row as a fixation, saccade or blink, and `index` parts two events of one kind.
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
    skip: Flag | None = None
    participant: str = ""
    stimulus: str = ""
    trial: tuple[str, ...] = ()
    message: str = ""
    kind: str = ""
    index: str = ""
    eye: str = ""
    adapt: Callable[["Layout", Table], "Layout | None"] | None = None

    @property
    def lists_events(self) -> bool:
        return bool(self.duration or self.end)

    def fitted(self, table: Table) -> "Layout | None":
        """This layout as it applies to the table, or None if the table is of another kind."""
        required = [*self.needs, *filter(None, [self.time, self.duration or self.end])]
        if all(map(table.has, required)) and any(table.has(each.x) and table.has(each.y) for each in self.points):
            return self.adapt(self, table) if self.adapt else self
        return None
