"""A trial as the few numbers that a browser needs to replay it."""

import base64
from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..events.trace import prepare
from ..records import Floats, MeasuredTrial
from .backdrop import backdrop_uri

_FINEST_MS = 4
_MOST_POINTS = 120_000


def replay_data(trial: MeasuredTrial) -> dict[str, Any]:
    """Arrays are little-endian float32 in base64. Without samples, `speed` is all NaN."""
    events = trial.events
    time_ms, x_px, y_px, speed = _from_samples(trial) or _from_fixations(trial)
    arrays: dict[str, ArrayLike] = {"time": time_ms, "x": x_px, "y": y_px, "speed": speed}
    arrays |= {"kind": events.kind, "start": events.start_ms, "end": events.end_ms, "eventX": events.x_px}
    arrays["eventY"] = events.y_px
    return {
        "picture": backdrop_uri(trial.stimulus, trial.box),
        "box": asdict(trial.box),
        "duration": float(time_ms[-1]) if len(time_ms) else 0,
        "arrays": {name: _packed(values) for name, values in arrays.items()},
    }


def _packed(values: ArrayLike) -> str:
    return base64.b64encode(np.asarray(values, "<f4").tobytes()).decode()


def _from_samples(trial: MeasuredTrial) -> tuple[Floats, Floats, Floats, Floats] | None:
    """Thinned, keeping each stretch's highest speed so that no saccade vanishes."""
    samples = trial.trial.samples
    if samples is None or not samples.interval_ms > 0:
        return None
    trace = prepare(samples, trial.screen)
    kept = np.arange(0, len(trace), max(trace.count(_FINEST_MS), len(trace) // _MOST_POINTS + 1))
    seen = np.where(trace.lost[kept], np.nan, 1)
    fastest = np.maximum.reduceat(trace.speed, kept)
    return trace.edges_ms[kept], trace.x_px[kept] * seen, trace.y_px[kept] * seen, fastest * seen


def _from_fixations(trial: MeasuredTrial) -> tuple[Floats, Floats, Floats, Floats]:
    fixations = trial.events.fixations
    time_ms = np.column_stack([fixations.start_ms, fixations.end_ms, fixations.end_ms]).ravel()
    x_px, y_px = (np.outer(axis, [1, 1, np.nan]).ravel() for axis in (fixations.x_px, fixations.y_px))
    return time_ms, x_px, y_px, np.full(len(time_ms), np.nan)
