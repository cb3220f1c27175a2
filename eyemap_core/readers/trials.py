"""From parallel arrays to samples and events, the same way for every format."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..records import Bools, Events, Floats, Ints, Kind, Samples, Trial
from .cells import key
from .naming import NO_STIMULUS

Eyes = Mapping[str, tuple[Floats, Floats]]
NO_KIND = 255
JITTER_MS = 100.0
_KINDS = {
    Kind.FIXATION: ("fixation", "fixations", "fix", "f", "visualintake", "efix"),
    Kind.SACCADE: ("saccade", "saccades", "sacc", "sac", "s", "esacc"),
    Kind.OSCILLATION: ("oscillation", "pso", "glissade"),
    Kind.BLINK: ("blink", "blinks", "b", "eblink"),
    Kind.LOSS: ("loss", "eyesnotfound"),
}


def kind_of(label: str) -> int:
    name = key(label.casefold().removesuffix(" l").removesuffix(" r").removesuffix(" b"))
    return next((kind for kind, names in _KINDS.items() if name in names), NO_KIND)


def fixation_if_numbered(label: str) -> int:
    return Kind.FIXATION if label and not label.startswith("-") else NO_KIND


def spans(starts: Bools) -> list[slice]:
    """The runs of rows that begin wherever `starts` is true, and at the first row."""
    edges = [0, *(np.flatnonzero(starts[1:]) + 1).tolist(), len(starts)]
    return [slice(*pair) for pair in pairwise(edges) if pair[0] < pair[1]]


def changes(*columns: np.ndarray) -> Bools:
    """Whether each row differs from the one before in any column."""
    changed = np.zeros(len(columns[0]), bool)
    for column in columns:
        changed[1:] |= column[1:] != column[:-1]
    return changed


def mean_gaze(eyes: Eyes) -> tuple[Floats, Floats]:
    """The mean of the valid eyes."""
    if len(eyes) == 1:
        return next(iter(eyes.values()))
    means = []
    for left, right in zip(*eyes.values(), strict=True):
        mean = np.fmin(left, right)
        mean += np.fmax(left, right)
        means.append(np.multiply(mean, 0.5, out=mean))
    return means[0], means[1]


def samples_of(time_ms: Floats, eyes: Eyes, rows: slice) -> tuple[Samples, slice | Ints]:
    """The samples in these rows, and the rows in the order that was used: a few stamps can run backwards."""
    time = time_ms[rows]
    order = rows.start + np.argsort(time, kind="stable") if np.any(time[1:] < time[:-1]) else rows
    time = time_ms[order]
    chosen = {eye: (x[order], y[order]) for eye, (x, y) in eyes.items()}
    return Samples(time - time[0], *mean_gaze(chosen), chosen if len(chosen) == 2 else {}), order


def labelled_events(samples: Samples, kinds: Ints, indexes: Ints | None) -> Events | None:
    """The vendor's events, from a label on every sample. None if no sample is called a fixation."""
    if not np.any(kinds == Kind.FIXATION):
        return None
    begins = changes(kinds) if indexes is None else changes(kinds, indexes)
    begins[0] = True
    begins[1:] |= np.diff(samples.time_ms) > max(JITTER_MS, 3 * samples.interval_ms)
    first = np.flatnonzero(begins)
    last = np.append(first[1:], len(samples)) - 1
    valid = np.isfinite(samples.x_px)
    counts = np.add.reduceat(valid, first, dtype=float)
    counts[counts == 0] = np.nan
    x, y = (
        np.where(kinds[first] == Kind.FIXATION, np.add.reduceat(np.where(valid, axis, 0), first) / counts, axis[last])
        for axis in (samples.x_px, samples.y_px)
    )
    start = samples.time_ms[first]
    duration = samples.time_ms[last] - start + np.nan_to_num(samples.interval_ms)
    events = Events.listed(start, duration, x, y, kinds[first])
    return events[events.kind != NO_KIND]


def better_eye(events: Sequence[Events]) -> Events:
    """Of each eye's events, those of the eye that was seen fixating for longer. Using both would count all twice."""
    return max(events, key=lambda each: each.fixations.duration_ms.sum())


def shifted(events: Events, origin_ms: float) -> Events:
    return replace(events, start_ms=events.start_ms - origin_ms)


def named(trials: Sequence[Trial], numbers: Sequence[str] = ()) -> list[Trial]:
    """With a name for each nameless trial: its number, unless it only lies between a person's named ones."""
    with_names = {trial.participant for trial in trials if trial.stimulus}
    counts: dict[str, int] = {}
    result = []
    for index, trial in enumerate(trials):
        counts[trial.participant] = count = counts.get(trial.participant, 0) + 1
        number = numbers[index] if numbers and numbers[index] else str(count)
        name = number if number.casefold().startswith("trial") else f"trial {number}"
        name = NO_STIMULUS if trial.participant in with_names else name
        result.append(replace(trial, stimulus=trial.stimulus or name))
    return result
