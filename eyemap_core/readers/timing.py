"""A table's rows put in order, with times in milliseconds, and the places where its clock starts again."""

import numpy as np

from ..records import Bools, Floats, Kind, ReadError
from ..records.mapping import TimeUnit
from . import units
from .layout import Layout
from .mapping import Doubt
from .rows import Rows
from .table import Table
from .trials import JITTER_MS, changes

_STATED_FIXATION_MS = (5, 60_000)


def put_in_order(rows: Rows, layout: Layout) -> None:
    """One person after another. Rows that were sorted by another column would make a trial of every row or two."""
    people = rows.codes("participant")
    if np.any(people[1:] < people[:-1]):
        rows.take(np.argsort(people, kind="stable"))
    if "time" in rows.numbers and len(rows) >= 12:
        breaks = changes(*rows.boundaries) | _backwards(rows)
        if np.count_nonzero(breaks) > len(rows) / 3 and not (layout.lists_events and "trial" in rows.labels):
            rows.take(np.lexsort([rows.numbers["time"], *reversed(rows.boundaries)]))


def _backwards(rows: Rows) -> Bools:
    time = rows.numbers["time"]
    return np.append(False, time[1:] < time[:-1])


def time_samples(rows: Rows, table: Table, layout: Layout) -> None:
    if "time" not in rows.numbers:
        rows.numbers["time"] = np.arange(len(rows)) * 1000 / (layout.rate_hz or np.nan)
        return
    time = rows.numbers["time"]
    unit = units.sample_time_unit(time, layout.time_unit or units.time_unit_in(table.name(layout.time)))
    time -= time[0]
    time *= units.MS_PER[unit]
    if len(time) > 2 and np.any(time[1:] < time[:-1]):
        before, own, after = time[:-2], time[1:-1], time[2:]
        stray = (before <= after) & ((own < before - JITTER_MS) | (own > after + JITTER_MS))
        rows.take(np.concatenate([[True], ~stray, [True]]))


def time_events(rows: Rows, table: Table, layout: Layout) -> None:
    if "index" in rows.labels:
        rows.take(changes(rows.codes("index"), rows.codes("kind"), *rows.boundaries) | (np.arange(len(rows)) == 0))
    time = rows.numbers.get("time")
    unit = layout.time_unit or units.time_unit_in(table.name(layout.time))
    duration = (
        rows.numbers["duration"] if "duration" in rows.numbers else rows.numbers.pop("end") - rows.numbers["time"]
    )
    is_fixation = rows.kinds(layout) == Kind.FIXATION
    if not is_fixation.any():
        raise ReadError("lists no fixations. Export it again with the fixations or the samples.")
    usual = float(np.median(duration[is_fixation]))
    own_unit = units.time_unit_in(table.name(layout.duration)) if layout.duration else unit
    own_unit = own_unit or units.unit_giving(usual, units.FIXATION_MS)
    if not own_unit or not _STATED_FIXATION_MS[0] <= usual * units.MS_PER[own_unit] <= _STATED_FIXATION_MS[1]:
        raise Doubt(f"has durations of about {usual:g}, too long or too short for fixations")
    if duration.min() < 0:
        raise ReadError(f"has a negative duration, {duration.min():g}. Correct it, or export the file again.")
    rows.numbers["duration"] = duration = duration * units.MS_PER[own_unit]
    if time is None:  # This keeps their order. The recording is marked, so that no time is measured from it.
        rows.numbers["time"] = np.cumsum(duration) - duration
        return
    one_eye = is_fixation & (rows.codes("eye") == rows.codes("eye")[is_fixation][0])
    time *= units.MS_PER[_start_unit(time[one_eye], duration[one_eye], unit, own_unit)]


def _start_unit(start: Floats, duration_ms: Floats, stated: TimeUnit | None, duration_unit: TimeUnit) -> TimeUnit:
    """The unit in which one fixation follows another."""
    units.usual_step(start)  # Refuses stamps that a spreadsheet has rounded.
    steps = np.diff(start)
    steps, lengths_ms = steps[steps >= 0], duration_ms[:-1][steps >= 0]
    if not len(steps):
        return stated or duration_unit
    usual_ms = float(np.median(duration_ms))
    unit = stated or units.unit_giving(float(np.quantile(steps, 0.75)), (usual_ms / 2, usual_ms * 100))
    if not unit or np.mean(steps * units.MS_PER[unit] < lengths_ms / 2) > 0.3:
        raise Doubt("has fixations that overlap, as when both eyes are listed or the times differ in unit")
    return unit


def restarts(rows: Rows, layout: Layout) -> Bools:
    """Where time starts again, as opposed to a stamp or two out of order."""
    time, back = rows.numbers["time"], _backwards(rows)
    at = np.flatnonzero(back)
    if not layout.lists_events:
        back[at] = (time[at] < time[at - 1] - JITTER_MS) | (time[at] <= time[0])
    else:
        # Each eye's events, or each kind's, may be listed in turn.
        for role in ("eye", "kind"):
            codes = rows.codes(role)
            back[at] &= (codes[at] == codes[at - 1]) | ((role == "kind") & (time[at] <= time[0]))
    return back
