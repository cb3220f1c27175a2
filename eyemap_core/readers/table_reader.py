"""The one reader for every table that has a layout."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from ..records import Events, Ints, Recording, Trial
from . import timing, units
from .facts import describe, fact, preamble_facts
from .layout import Layout
from .mapping import Doubt
from .naming import Hints, plain_label, stimulus_name
from .rows import Rows, load_rows
from .table import Table
from .trials import NO_KIND, better_eye, changes, labelled_events, mean_gaze, named, samples_of, shifted, spans

MAX_TRIALS = 100_000
_LATEST_FIRST_EVENT_MS = 60_000


def read_table(
    table: Table,
    layout: Layout,
    hints: Hints,
    stated: Recording | None = None,
    annotate: Callable[[Rows], None] | None = None,
) -> list[Trial]:
    """What is known from outside the table comes as `stated`, or is added to the rows by `annotate`."""
    rows = load_rows(table, layout, hints)
    if annotate:
        annotate(rows)
    is_timed = "time" in rows.numbers or not layout.lists_events
    timing.put_in_order(rows, layout)
    (timing.time_events if layout.lists_events else timing.time_samples)(rows, table, layout)
    if layout.position_unit is None:
        units.check_pixels(rows.eyes, named=units.position_unit_in(table.name(layout.points[0].x)) == "px")
    restarts = timing.restarts(rows, layout)
    runs = spans(changes(*rows.boundaries) | restarts)
    if len(runs) > MAX_TRIALS:
        raise Doubt(f"would make {len(runs):,} trials, and the limit for one file is {MAX_TRIALS:,}")
    people, kinds = rows.codes("participant"), rows.kinds(layout)
    running_clock = not np.any(restarts & ~changes(people))
    trials = []
    for run, trial in zip(runs, _empty_trials(table, layout, rows, runs, stated), strict=True):
        if (layout.position_unit or "px", layout.origin) != ("px", "top-left"):
            screen = hints.screen(trial.recording.geometry)
            for x, y in rows.eyes.values():
                x[run], y[run] = units.to_pixels(x[run], y[run], layout.position_unit or "px", layout.origin, screen)
        if layout.lists_events:
            follows = running_clock and run.start > 0 and people[run.start] == people[run.start - 1]
            events = _events(rows, kinds, run, from_first=bool(follows) or not is_timed)
            recording = trial.recording if is_timed else replace(trial.recording, timed=False)
            trials.append(replace(trial, events=events, recording=recording))
        else:
            trials.append(_with_samples(trial, rows, kinds, run))
    numbers = [rows.label("trial", run.start) for run in runs]
    return named(trials, numbers if len(set(numbers)) > 1 else ())


def _empty_trials(table: Table, layout: Layout, rows: Rows, runs: list[slice], stated: Recording | None) -> list[Trial]:
    """Whose each run of rows is, what it shows, and what its own cells and the lines above say of the recording."""
    # Gazepoint writes the date into the name of its time column.
    facts = preamble_facts(table.preamble, table.dialect) | {"recordingdate": table.name(r"time\d{8,}")}
    person, stimulus = plain_label(fact(facts, "subject|participant(name)?")), stimulus_name(fact(facts, "stimulus"))
    roles = [role for role in rows.labels if role.startswith("fact ")]

    @cache
    def recording(*values: str) -> Recording:
        own = {role.removeprefix("fact "): value for role, value in zip(roles, values, strict=True)}
        return stated or describe(facts | own, table.text.source.name, layout.format, layout.tracker)

    return [
        Trial(
            rows.label("participant", run.start) or person,
            rows.label("stimulus", run.start) or stimulus,
            recording=recording(*(rows.label(role, run.start) for role in roles)),
        )
        for run in runs
    ]


def _with_samples(trial: Trial, rows: Rows, kinds: Ints, run: slice) -> Trial:
    samples, order = samples_of(rows.numbers["time"], rows.eyes, run)
    if "kind" not in rows.labels:
        return replace(trial, samples=samples)
    indexes = rows.labels["index"].codes[order] if "index" in rows.labels else None
    return replace(trial, samples=samples, events=labelled_events(samples, kinds[order], indexes))


def _events(rows: Rows, kinds: Ints, run: slice, from_first: bool) -> Events:
    """Times that already count from the stimulus's onset are kept; others count from the trial's first event."""
    start, duration = rows.numbers["time"][run], rows.numbers["duration"][run]
    x, y = mean_gaze({eye: (x[run], y[run]) for eye, (x, y) in rows.eyes.items()})
    columns = (start, duration, x, y, kinds[run])
    if "eye" in rows.labels:
        eyes = rows.codes("eye")[run]
        events = better_eye([Events.listed(*(each[eyes == eye] for each in columns)) for eye in np.unique(eyes)])
    else:
        events = Events.listed(*columns)
    if "kind" in rows.labels:
        events = events[events.kind != NO_KIND]
    first = float(start.min())
    return shifted(events, first) if from_first or abs(first) > _LATEST_FIRST_EVENT_MS else events
