"""Our best guess at an unclear table's columns, for the user to confirm. It is never used unconfirmed."""

from typing import Any

import numpy as np

from ...records import ColumnMapping, Floats
from ..layout import Layout
from ..table import Table
from ..units import SAMPLE_STEP_MS, time_unit_in, unit_giving
from .plain import DURATION


def guess_mapping(table: Table, layout: Layout) -> ColumnMapping:
    """What the names gave, with the gaps filled from the look of the first rows."""
    values = {name: each for column, name in enumerate(table.names) if len(each := table.glimpse(column)) > 1}
    duration = table.name(layout.duration if layout.time else DURATION)
    values.pop(duration, None)
    rising = [name for name, each in values.items() if np.mean(np.diff(each) > 0) > 0.95]
    rising.sort(key=lambda name: bool(np.all(np.diff(values[name]) == 1)))  # A row counter rises too.
    time = table.name(layout.time) or next(iter(rising), "")
    varying = [name for name, each in values.items() if name not in rising and np.ptp(each) > 0]
    found: dict[str, Any] = dict(
        zip(("x", "y", "x_right", "y_right"), _positions(table, layout) or varying[:2], strict=False)
    )
    found |= {role: table.name(getattr(layout, role)) for role in ("kind", "participant", "stimulus")}
    step = float(np.median(np.diff(values[time]))) if time in values and not layout.lists_events else np.nan
    found |= _units(layout, values.get(found.get("x", ""), np.array([100.0])))
    return ColumnMapping(
        time, duration=duration, time_unit=time_unit_in(time) or unit_giving(step, SAMPLE_STEP_MS), **found
    )


def _positions(table: Table, layout: Layout) -> list[str]:
    points = {point.eye: point for point in reversed(layout.points) if table.has(point.x)}
    chosen = [points["left"], points["right"]] if {"left", "right"} <= set(points) else list(points.values())[-1:]
    return [table.name(pattern) for point in chosen for pattern in (point.x, point.y)]


def _units(layout: Layout, x: Floats) -> dict[str, str]:
    reach = np.quantile(np.abs(x), 0.9)
    unit = layout.position_unit or ("fraction" if reach <= 2 else "deg" if reach <= 50 else "px")
    centred = unit == "deg" or np.mean((x < 0) & (x != -1)) > 0.2
    return {"position_unit": unit, "origin": "centre-y-up" if centred else layout.origin}
