"""Blinks and loss, with the false movement that the eyelid causes on either side."""

import numpy as np

from ..records import Bools, Ints, Kind
from .noise import noise_speed
from .runs import joined, ranges, reduced, runs
from .trace import Trace

# A shorter gap is the tracker's hiccup and is bridged, unless the lid is seen to move. A longer one is no blink.
_MAX_DROPOUT_MS, _MAX_CLOSED_MS = 75, 500
# The lid falls about twice as fast as it rises. A flurry of blinks may run together, but not for longer than this.
_CLOSING_MS, _OPENING_MS, _MAX_BLINK_MS = 150, 300, 1500
# Between two blinks the eye is open for longer than this.
_MIN_OPEN_MS = 50

# The lid is slower than a saccade, and takes enough of the time around it to need a long view of the noise.
_LID_WINDOW_MS, _NOISE_SPAN_MS = 24, 5000
_LID_DEG_S, _LID_NOISE = 12, 3
_STEADY_MS = 30

# More than the overshoot of a saccade, in size and in time.
_SWEEP_DEG, _MIN_SWEEP_MS = 2.0, 100


def find_closures(trace: Trace) -> tuple[Ints, Ints, Ints]:
    """The start, stop and kind of each blink and each loss."""
    starts, stops = _unsteady(trace)
    gap_starts, gap_stops = runs(trace.lost)
    gaps_ms = trace.edges_ms[gap_stops] - trace.edges_ms[gap_starts]
    episode = np.searchsorted(starts, gap_starts, "right") - 1
    longest_ms = np.zeros(len(starts))
    np.maximum.at(longest_ms, episode, gaps_ms)
    swept = _lid_swept(trace, starts, stops, longest_ms > 0)

    # Bounded edges keep a stretch of noise or pursuit beside a blink from being swallowed by it.
    core = (gaps_ms > _MAX_DROPOUT_MS) | swept[episode]
    whole = swept & (longest_ms == 0)
    firsts = np.maximum(starts[episode], gap_starts - trace.count(_CLOSING_MS))[core]
    lasts = np.minimum(stops[episode], gap_stops + trace.count(_OPENING_MS))[core]
    firsts, lasts = np.sort(np.append(firsts, starts[whole])), np.sort(np.append(lasts, stops[whole]))
    starts, stops = joined(firsts, lasts, trace.count(_MIN_OPEN_MS))

    is_loss = trace.edges_ms[stops] - trace.edges_ms[starts] > _MAX_BLINK_MS
    is_loss[np.searchsorted(starts, gap_starts[gaps_ms > _MAX_CLOSED_MS], "right") - 1] = True
    return starts, stops, np.where(is_loss, Kind.LOSS, Kind.BLINK)


def _unsteady(trace: Trace) -> tuple[Ints, Ints]:
    """Stretches of movement or loss with no steady gaze in them."""
    speed = np.abs(trace.velocity_over(_LID_WINDOW_MS))
    moving = speed > np.maximum(_LID_DEG_S, _LID_NOISE * noise_speed(trace, speed, trace.lost, _NOISE_SPAN_MS))
    return joined(*runs(moving | trace.lost), trace.count(_STEADY_MS))


def _lid_swept(trace: Trace, starts: Ints, stops: Ints, has_gap: Bools) -> Bools:
    """A lid over part of the pupil drags gaze away and back, mostly vertically, which a saccade does not do.

    With no gap to vouch for it, the sweep must go down, like the pupil's visible part, and come over halfway back.
    """
    x_deg, y_deg = trace.place_deg.real, trace.place_deg.imag
    before, after = y_deg[starts], y_deg.take(stops, mode="clip")
    down = reduced(np.maximum, y_deg, starts, stops) - np.maximum(before, after)
    up = np.minimum(before, after) - reduced(np.minimum, y_deg, starts, stops)
    vertical = ranges(y_deg, starts, stops) > ranges(x_deg, starts, stops)
    duration_ms = (stops - starts) * trace.interval_ms
    brief = (duration_ms >= _MIN_SWEEP_MS) & (duration_ms <= _MAX_CLOSED_MS)
    partial = brief & (down > np.maximum(_SWEEP_DEG, np.abs(after - before)))
    return vertical & (partial | (has_gap & (np.maximum(down, up) > _SWEEP_DEG) & (duration_ms <= _MAX_BLINK_MS)))
