"""Gaze can also move on with no saccade that a tracker can see: it follows something, or noise hides the jump."""

import numpy as np

from ..records import Bools, Ints
from .runs import members, peaks, ranges, runs
from .trace import Trace

_FOVEA_DEG = 1.0
_MIN_PART_MS = 100
_MAX_ROUNDS = 10


def drift_cuts(trace: Trace, still: Bools) -> Ints:
    """The samples at which to cut each `still` stretch, so that no fixation is an average of two places."""
    starts, stops = runs(still)
    least = max(3, trace.count(_MIN_PART_MS))
    cuts: list[Ints] = [np.empty(0, np.intp)]
    for _ in range(_MAX_ROUNDS):
        width, height = (ranges(axis, starts, stops) for axis in (trace.place_deg.real, trace.place_deg.imag))
        wide = (np.hypot(width, height) > _FOVEA_DEG) & (stops - starts > 2 * least)
        starts, stops = starts[wide], stops[wide]
        at, apart = _best_cuts(trace, starts, stops, least)
        if not apart.any():
            break
        cuts.append(at[apart])
        starts, stops = np.sort(np.append(starts[apart], at[apart] + 1)), np.sort(np.append(at[apart], stops[apart]))
    return np.concatenate(cuts)


def _best_cuts(trace: Trace, starts: Ints, stops: Ints, least: int) -> tuple[Ints, Bools]:
    """Where two means fit each stretch best, and whether they are different places."""
    lengths = stops - starts
    ends = lengths.cumsum()
    inside = members(starts, stops)
    places = trace.place_deg[inside]
    centred = places - np.repeat(np.add.reduceat(places, ends - lengths, dtype=complex) / lengths, lengths)
    before, after = inside - np.repeat(starts - 1, lengths), np.repeat(stops - 1, lengths) - inside
    weight = (before + after) / np.maximum(before * after, 1)
    excess = np.abs(centred.cumsum())
    best = peaks(excess**2 * weight * (np.minimum(before - 1, after) >= least), ends - lengths, ends)
    return inside[best], excess[best] * weight[best] > _FOVEA_DEG
