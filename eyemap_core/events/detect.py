"""From a trial to its events."""

import numpy as np

from ..records import DetectorSettings, Events, Floats, Ints, Kind, ReadError, Screen, Trial
from .adaptive import MIN_FIXATION_MS, NO_EVENT, adaptive
from .blinks import find_closures
from .classic import idt, ivt
from .runs import members
from .trace import Trace, prepare

FAST_HZ = 250
"""Slower recordings catch too few samples of a saccade to tell its peak velocity."""

# No tracker is this fast: such stamps are broken, or in another unit.
_MAX_HZ = 20_000
_DETECTORS = {"adaptive": adaptive, "ivt": ivt, "idt": idt}


def is_fast(rate_hz: float) -> bool:
    return rate_hz >= 0.98 * FAST_HZ


def own_events(trial: Trial, settings: DetectorSettings) -> Events | None:
    """The file's events, if they are asked for or there are no samples."""
    if settings.detector == "vendor" and trial.events is None:
        source = trial.recording.name or "The recording"
        raise ReadError(f"{source} holds samples but none of the tracker's own events. Choose another detector.")
    return trial.events if settings.detector == "vendor" or not trial.samples else None


def detect_events(trial: Trial, screen: Screen, settings: DetectorSettings = DetectorSettings()) -> Events:
    """The trial's events. Without samples they are the file's own, whatever the detector."""
    if (own := own_events(trial, settings)) is not None:
        return own
    samples = trial.samples
    if samples is None or not samples.rate_hz <= _MAX_HZ:
        return Events.listed([], [], [], [])
    trace = prepare(samples, screen)
    starts, stops, kinds = find_closures(trace)
    closed = np.zeros(len(trace), bool)
    closed[members(starts, stops)] = True
    labels = _DETECTORS[settings.detector](trace, closed, settings)
    labels[closed] = np.repeat(kinds, stops - starts)
    shortest_ms = MIN_FIXATION_MS if settings.detector == "adaptive" else settings.min_fixation_ms
    events = _assemble(trace, labels)
    brief = (events.kind == Kind.FIXATION) & (events.duration_ms < shortest_ms - trace.interval_ms / 2)
    return events[~brief & (events.kind != NO_EVENT)]


def _assemble(trace: Trace, labels: Ints) -> Events:
    """One event for each run of equal labels."""
    starts = np.append(0, np.flatnonzero(labels[1:] != labels[:-1]) + 1)
    stops = np.append(starts[1:], len(labels))
    kind, before, after = labels[starts], np.maximum(starts - 1, 0), np.minimum(stops, len(labels) - 1)
    is_saccade = kind == Kind.SACCADE
    seen = np.add.reduceat(~trace.lost, starts, dtype=np.int32)

    def position(px: Floats) -> Floats:
        sums = np.add.reduceat(np.where(trace.lost, 0, px), starts, dtype=float)
        centre = sums / np.where(seen > 0, seen, np.nan)
        last_seen = np.where(starts > 0, px[before], np.nan)
        return np.select([is_saccade, kind == Kind.BLINK, kind == Kind.LOSS], [px[after], last_seen, np.nan], centre)

    amplitude = np.where(is_saccade, np.abs(trace.place_deg[after] - trace.place_deg[before]), np.nan)
    resolved = is_saccade & (seen == stops - starts) & is_fast(1000 / trace.interval_ms)
    peak = np.where(resolved, np.maximum.reduceat(trace.speed, starts), np.nan)
    start_ms = trace.edges_ms[starts]
    duration_ms = trace.edges_ms[stops] - start_ms
    x_px, y_px = position(trace.x_px), position(trace.y_px)
    return Events(kind, start_ms, duration_ms, x_px, y_px, amplitude.astype(float), peak.astype(float))
