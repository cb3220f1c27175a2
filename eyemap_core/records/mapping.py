"""The user's own statement of how to read a table or a label sheet that does not say so clearly."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

TimeUnit = Literal["s", "ms", "us", "ns"]
PositionUnit = Literal["px", "fraction", "deg", "mm"]
Origin = Literal["top-left", "bottom-left", "centre-y-up", "centre-y-down"]


@dataclass(frozen=True)
class ColumnMapping:
    """Columns by name or by number from 1. With `x_right`, `x` is the left eye; with `duration`, rows are fixations.

    Without `x` and `y`, the rest amends what EyeMap recognises by itself. `rate_hz` stands in for a time column.
    """

    time: str = ""
    x: str = ""
    y: str = ""
    x_right: str = ""
    y_right: str = ""
    duration: str = ""
    kind: str = ""
    participant: str = ""
    stimulus: str = ""
    time_unit: TimeUnit | None = None
    rate_hz: float | None = None
    position_unit: PositionUnit | None = None
    origin: Origin | None = None


@dataclass(frozen=True)
class LabelMapping:
    """Anything left empty is worked out where that is safe.

    `case`, `control` and `leave_out` list diagnoses as the sheet spells them. `matches` gives the sheet's id for a
    recording's id.
    """

    id_column: str = ""
    group_column: str = ""
    case: tuple[str, ...] = ()
    control: tuple[str, ...] = ()
    leave_out: tuple[str, ...] = ()
    matches: Mapping[str, str] = field(default_factory=dict)
