"""The default detector: saccades stand out from the noise around them, and are traced along their own direction.

Each threshold is the larger of a physiological floor and a multiple of the local noise.
"""

import numpy as np

from ..records import Bools, DetectorSettings, Floats, Ints, Kind
from .drift import drift_cuts
from .noise import noise_speed
from .runs import leading, members, peaks, reduced, runs, windows
from .trace import VELOCITY_MS, Points, Trace

MIN_FIXATION_MS = 40
NO_EVENT = 255

# Noise is a median speed, so five times it is about six standard deviations, and twice it is seldom reached.
_NOISE_SPAN_MS = 600
_PEAK_NOISE, _OSCILLATION_NOISE, _EDGE_NOISE = 5, 3, 1.5
# Drift stays below this. Where gaze seems to move faster, the tracker is noisy and velocity needs a longer window.
_DRIFT_DEG_S = 12
_WIDER_WINDOWS_MS = (24, 48)
_MIN_NOISY_SHARE = 0.02

# Smaller movements keep the same detail on the fovea, and belong to the fixation.
_MIN_AMPLITUDE_DEG = 0.35
# Gaze rests at least this long on either side of a saccade, so a place held for under half of it is a glitch.
_REST_MS, _STEP_NOISE = 60, 3
# A saccade starts abruptly and ends gently. Even the largest is over within this time of its peak.
_ONSET_DEG_S, _OFFSET_DEG_S, _MAX_FLANK_MS = 30, 10, 80
# The next saccade cannot be ready this soon, and lens and iris never swing this far.
_REFRACTORY_MS, _MAX_OSCILLATION_DEG = 60, 2.5
# An oscillation dies within a cycle or two, and is slow for part of each.
_OSCILLATION_MS, _TURN_MS = 50, 12
# Up to this interval the samples at both ends of a saccade are part of it. Beyond it they are mostly fixation.
_FINE_MS = 6


def adaptive(trace: Trace, closed: Bools, settings: DetectorSettings) -> Ints:
    velocity, speed, noise = _quiet_velocity(trace, closed | trace.lost)
    slowest = 1000 * _MIN_AMPLITUDE_DEG / max(VELOCITY_MS, 2 * trace.interval_ms)
    starts, stops = runs((speed > np.maximum(slowest, _PEAK_NOISE * noise)) & ~closed)
    tops = peaks(speed, starts, stops)
    onsets, offsets = _edges(trace, tops, velocity[tops], noise[tops])

    kept = np.flatnonzero(_displaces(trace, onsets, offsets) & ~closed[onsets] & ~closed[offsets])
    kept = kept[_leads(trace, onsets[kept], offsets[kept])]
    onsets, offsets = onsets[kept], offsets[kept]
    settled = np.maximum(_settled(trace, speed, offsets, noise[tops[kept]]), stops[kept])

    labels = np.full(len(trace), Kind.FIXATION, np.uint8)
    labels[members(offsets, settled)] = Kind.OSCILLATION
    if trace.interval_ms < _FINE_MS:
        labels[members(onsets, offsets + 1)] = Kind.SACCADE
    else:
        labels[members(np.minimum(onsets + 1, offsets - 1), offsets)] = Kind.SACCADE
    labels[_unseen_saccades(trace, labels)] = Kind.SACCADE
    labels[drift_cuts(trace, (labels == Kind.FIXATION.value) & ~closed)] = NO_EVENT
    return labels


def _quiet_velocity(trace: Trace, ignored: Bools) -> tuple[Points, Floats, Floats]:
    """Velocity, speed and noise, each stretch over the shortest window that quiets it."""
    velocity, speed = trace.velocity, trace.speed
    noise = noise_speed(trace, speed, ignored, _NOISE_SPAN_MS)
    for window_ms in _WIDER_WINDOWS_MS:
        noisy = noise > _DRIFT_DEG_S
        if np.count_nonzero(noisy) < _MIN_NOISY_SHARE * len(noisy):
            break
        smoother = trace.velocity_over(window_ms)
        slower = np.abs(smoother)
        velocity, speed = np.where(noisy, smoother, velocity), np.where(noisy, slower, speed)
        noise = np.where(noisy, noise_speed(trace, slower, ignored, _NOISE_SPAN_MS), noise)
    return velocity, speed, noise


def _edges(trace: Trace, tops: Ints, peak: Points, noise: Floats) -> tuple[Ints, Ints]:
    """The samples that each movement leaves and reaches: where it stops gaining ground in its peak's direction."""
    heading = np.conj(peak / np.abs(peak))[:, None]
    steps = np.arange(1, trace.count(_MAX_FLANK_MS) + 1)

    def extent(steps: Ints, floor_deg_s: float) -> Ints:
        onward = (windows(trace.velocity, tops, steps) * heading).real
        return leading(onward > np.maximum(floor_deg_s, _EDGE_NOISE * noise)[:, None])

    onsets, offsets = tops - extent(-steps, _ONSET_DEG_S), tops + 1 + extent(steps, _OFFSET_DEG_S)
    return np.maximum(onsets, 0), np.minimum(offsets, len(trace) - 1)


def _displaces(trace: Trace, onsets: Ints, offsets: Ints) -> Bools:
    """A saccade leaves gaze somewhere else. A spike or a burst of noise, however fast, does not."""
    steps = np.arange(max(2, trace.count(_REST_MS)))
    before, after = windows(trace.place_deg, onsets, -steps), windows(trace.place_deg, offsets, steps)
    scatter = np.sqrt(before.std(1) * after.std(1))
    return np.abs(_middle(after) - _middle(before)) > np.maximum(_MIN_AMPLITUDE_DEG, _STEP_NOISE * scatter)


def _middle(rows: Points) -> Points:
    """Each row's median on both axes."""
    low, high = (rows.shape[1] - 1) // 2, rows.shape[1] // 2
    ordered = np.sort(rows.real) + 1j * np.sort(rows.imag)
    return (ordered[:, low] + ordered[:, high]) / 2


def _leads(trace: Trace, onsets: Ints, offsets: Ints) -> Bools:
    """Of movements in quick succession, the largest is the saccade and the small ones are its wake."""
    amplitude = np.abs(trace.place_deg[offsets] - trace.place_deg[onsets])
    apart = np.append(True, onsets[1:] - offsets[:-1] >= trace.count(_REFRACTORY_MS))[: len(onsets)]
    largest = np.maximum.reduceat(amplitude, np.flatnonzero(apart))[apart.cumsum() - 1]
    return amplitude >= np.minimum(largest, _MAX_OSCILLATION_DEG)


def _settled(trace: Trace, speed: Floats, offsets: Ints, noise: Floats) -> Ints:
    """Where the oscillation after each saccade has died down."""
    steps = np.arange(int(_OSCILLATION_MS / trace.interval_ms))
    moving = windows(speed, offsets, steps) > np.maximum(_DRIFT_DEG_S, _OSCILLATION_NOISE * noise)[:, None]
    last = np.maximum.accumulate(moving * (steps + 1), axis=1)
    ongoing = np.logical_and.accumulate(steps + 1 - last <= _TURN_MS / trace.interval_ms, axis=1)
    return np.minimum(offsets + (last * ongoing).max(1, initial=0), len(trace))


def _unseen_saccades(trace: Trace, labels: Ints) -> Ints:
    """The samples of gaps that hide a small saccade, which interpolation has made look slow."""
    starts, stops = runs(trace.lost)
    calm = reduced(np.maximum, labels, starts, stops) == Kind.FIXATION
    calm &= (stops - starts) * trace.interval_ms > VELOCITY_MS
    starts, stops = starts[calm], stops[calm]
    leap = np.abs(trace.place_deg.take(stops, mode="clip") - trace.place_deg.take(starts - 1, mode="clip"))
    hiding = (leap > _MIN_AMPLITUDE_DEG) & _displaces(trace, starts - 1, stops)
    return members(starts[hiding], stops[hiding])
