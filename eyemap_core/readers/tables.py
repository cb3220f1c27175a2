"""The one reader for every table that has a layout."""

from dataclasses import replace

import numpy as np

from ..records import Bools, Events, Floats, Kind, ReadError, Recording, Trial
from . import units
from .facts import describe, fact, preamble_facts
from .layout import Layout
from .mapping import Doubt
from .naming import Hints, plain_label, stimulus_name
from .rows import Rows, load_rows
from .table import Table
from .trials import (
    JITTER_MS,
    NO_KIND,
    better_eye,
    changes,
    kind_of,
    labelled_events,
    mean_gaze,
    named,
    samples_of,
    shifted,
    spans,
)

MAX_TRIALS = 100_000
_LATEST_FIRST_FIXATION_MS = 60_000


def read_table(table: Table, layout: Layout, hints: Hints, stated: Recording | None = None) -> list[Trial]:
    """`stated` is what is known about the recording from outside the table."""
    rows = load_rows(table, layout, hints)
    facts = preamble_facts(table.preamble, table.dialect)
    _group_people(rows)
    (_event_times if layout.lists_events else _sample_times)(rows, table, layout)
    if layout.position_unit is None:
        name = table.names[table.find(layout.points[0].x) or 0]
        units.check_pixels(*mean_gaze(rows.eyes), named=units.position_unit_in(name) == "px")
    runs = _trial_rows(rows, layout)
    running_clock = not np.any(_restarts(rows, layout) & ~changes(_codes(rows, "participant")))
    recordings: dict[tuple[str, ...], Recording] = {}
    own_facts = [role for role in rows.labels if role.startswith("fact ")]
    trials = []
    for run in runs:
        values = tuple(rows.label(role, run.start) for role in own_facts)
        if values not in recordings:
            known = facts | {role[5:]: value for role, value in zip(own_facts, values, strict=True)}
            recordings[values] = stated or describe(known, table.text.source.name, layout.format, layout.tracker)
        trial = Trial(
            rows.label("participant", run.start) or plain_label(fact(facts, "subject|participant(name)?")),
            rows.label("stimulus", run.start) or stimulus_name(fact(facts, "stimulus")),
            recording=recordings[values],
        )
        _to_pixels(rows, run, layout, hints, trial.recording)
        if layout.lists_events:
            follows = run.start > 0 and bool(trials) and trials[-1].participant == trial.participant
            trials.append(replace(trial, events=_events(rows, run, from_first=running_clock and follows)))
        else:
            trials.append(_with_samples(trial, rows, run))
    numbers = [rows.label("trial 0", run.start) for run in runs]
    return named(trials, numbers if len(set(numbers)) > 1 else ())


def _codes(rows: Rows, role: str) -> np.ndarray:
    return rows.labels[role].codes if role in rows.labels else np.zeros(len(rows), np.uint8)


def _group_people(rows: Rows) -> None:
    people = _codes(rows, "participant")
    if np.any(people[1:] < people[:-1]):
        rows.take(np.argsort(people, kind="stable"))


def _name(table: Table, pattern: str) -> str:
    column = table.find(pattern)
    return "" if column is None else table.names[column]


def _sample_times(rows: Rows, table: Table, layout: Layout) -> None:
    if "time" not in rows.numbers:
        rows.numbers["time"] = np.arange(len(rows)) * 1000 / (layout.rate_hz or np.nan)
        return
    time = rows.numbers["time"]
    _sort_if_scattered(rows, np.append(False, time[1:] < time[:-1]))
    time = rows.numbers["time"]
    unit = units.sample_time_unit(time, layout.time_unit or units.time_unit_in(_name(table, layout.time)))
    time -= time[0]
    time *= units.MS_PER[unit]
    if np.any(time[1:] < time[:-1] - JITTER_MS):
        before, own, after = time[:-2], time[1:-1], time[2:]
        stray = (before <= after) & ((own < before - JITTER_MS) | (own > after + JITTER_MS))
        rows.take(np.concatenate([[True], ~stray, [True]]))


def _event_times(rows: Rows, table: Table, layout: Layout) -> None:
    time = rows.numbers.get("time")
    if time is not None:
        _sort_if_scattered(rows, np.append(False, time[1:] < time[:-1]))
        time = rows.numbers["time"]
    unit = layout.time_unit or units.time_unit_in(_name(table, layout.time))
    duration = rows.numbers["duration"] if "duration" in rows.numbers else rows.numbers.pop("end") - time
    usual = float(np.median(duration[_kinds(rows) == Kind.FIXATION])) if Kind.FIXATION in _kinds(rows) else np.nan
    if np.isnan(usual):
        raise ReadError("lists no fixations. Export it again with the fixations or the samples.")
    stated = units.time_unit_in(_name(table, layout.duration)) if layout.duration else unit
    duration_unit = stated or units.unit_giving(usual, units.FIXATION_MS)
    if duration_unit is None or not 5 <= usual * units.MS_PER[duration_unit] <= 60_000 or np.any(duration < 0):
        raise Doubt(f"has durations that are negative, or too long or short for fixations (usually {usual:g})")
    rows.numbers["duration"] = duration = duration * units.MS_PER[duration_unit]
    if time is None:
        rows.numbers["time"] = np.cumsum(duration) - duration
        return
    step, usual_ms = units.usual_step(time), float(np.median(duration))
    unit = unit or (duration_unit if np.isnan(step) else units.unit_giving(step, (usual_ms / 10, usual_ms * 90)))
    if unit is None or step * units.MS_PER[unit] < usual_ms / 10:
        raise Doubt(f"has start times {step:g} apart, which does not fit its durations in any clear unit")
    time *= units.MS_PER[unit]


def _boundaries(rows: Rows) -> list[np.ndarray]:
    trials = [labels.codes for role, labels in rows.labels.items() if role.startswith("trial ")]
    return [_codes(rows, "participant"), _codes(rows, "stimulus"), *trials]


def _sort_if_scattered(rows: Rows, backwards: Bools) -> None:
    """Rows that were sorted by another column would otherwise make a trial of every row or two."""
    if len(rows) >= 12 and np.count_nonzero(changes(*_boundaries(rows)) | backwards) > len(rows) / 3:
        rows.take(np.lexsort([rows.numbers["time"], *reversed(_boundaries(rows))]))


def _restarts(rows: Rows, layout: Layout) -> Bools:
    time = rows.numbers["time"]
    back = np.append(False, time[1:] < time[:-1])
    at = np.flatnonzero(back)
    if not layout.lists_events:
        back[at] = (time[at] < time[at - 1] - JITTER_MS) | (time[at] <= time[0])
    elif "eye" in rows.labels or "kind" in rows.labels:
        # Each eye's events, or each kind's, may be listed in turn.
        back &= ~changes(_codes(rows, "eye"), _codes(rows, "kind"))
    return back


def _trial_rows(rows: Rows, layout: Layout) -> list[slice]:
    starts = changes(*_boundaries(rows)) | _restarts(rows, layout)
    if np.count_nonzero(starts) > MAX_TRIALS:
        raise Doubt(f"would make over {MAX_TRIALS:,} trials, the limit for one file")
    return spans(starts)


def _to_pixels(rows: Rows, run: slice, layout: Layout, hints: Hints, recording: Recording) -> None:
    if (layout.position_unit or "px", layout.origin) != ("px", "top-left"):
        for x, y in rows.eyes.values():
            screen = hints.screen(recording.geometry)
            x[run], y[run] = units.to_pixels(x[run], y[run], layout.position_unit or "px", layout.origin, screen)


def _kinds(rows: Rows, run: slice | np.ndarray = slice(None)) -> np.ndarray:
    if "kind" not in rows.labels:
        return np.zeros(len(rows), np.uint8)[run]
    labels = rows.labels["kind"]
    return np.array([kind_of(value) for value in labels.values], np.uint8)[labels.codes[run]]


def _with_samples(trial: Trial, rows: Rows, run: slice) -> Trial:
    samples, order = samples_of(rows.numbers["time"], rows.eyes, run)
    if "kind" not in rows.labels:
        return replace(trial, samples=samples)
    indexes = rows.labels["index"].codes[order] if "index" in rows.labels else None
    return replace(trial, samples=samples, events=labelled_events(samples, _kinds(rows, order), indexes))


def _events(rows: Rows, run: slice, from_first: bool) -> Events:
    """Times that already count from the stimulus's onset are kept; others count from the trial's first event."""
    start: Floats = rows.numbers["time"][run]
    x, y = mean_gaze({eye: (x[run], y[run]) for eye, (x, y) in rows.eyes.items()})
    kinds = _kinds(rows, run) if "kind" in rows.labels else np.zeros(len(start), np.uint8)
    columns = (start, rows.numbers["duration"][run], x, y, kinds)
    eyes = rows.labels["eye"].codes[run] if "eye" in rows.labels else np.zeros(len(start))
    choices = [(eyes == eye) & (kinds != NO_KIND) for eye in set(eyes.tolist())]
    events = better_eye([Events.listed(*(column[chosen] for column in columns)) for chosen in choices])
    return shifted(events, start.min()) if from_first or abs(start.min()) > _LATEST_FIRST_FIXATION_MS else events
