"""I-VT and I-DT (Salvucci and Goldberg, 2000), the detectors that the EyeMap paper names."""

import cv2
import numpy as np

from ..records import Bools, DetectorSettings, Floats, Ints, Kind
from .trace import Trace

_VELOCITY_MS = 20


def ivt(trace: Trace, closed: Bools, settings: DetectorSettings) -> Ints:
    """Gaze slower than a fixed threshold is a fixation."""
    fast = np.abs(trace.velocity_over(_VELOCITY_MS)) >= settings.velocity_deg_s
    return np.where(fast, np.uint8(Kind.SACCADE), np.uint8(Kind.FIXATION))


def idt(trace: Trace, closed: Bools, settings: DetectorSettings) -> Ints:
    """A fixation starts with a window whose width plus height is within a threshold, and grows for as long as it is.

    The sample that ends a fixation belongs to a saccade, so that two fixations never touch.
    """
    window = min(max(2, trace.count(settings.min_fixation_ms)), len(trace))
    # No window reaches across a closure, because it is put further away than any gaze can be.
    x, y = np.where(closed, 1000, trace.place_deg.real), np.ascontiguousarray(trace.place_deg.imag)
    compact = (_ranges(x, window) + _ranges(y, window) <= settings.dispersion_deg) & ~closed
    openings = np.flatnonzero(compact[: len(trace) - window + 1])
    axes = np.stack([x, -x, y, -y])
    labels = np.full(len(trace), Kind.SACCADE, np.uint8)
    stop = -1
    while (following := openings.searchsorted(stop + 1)) < len(openings):
        start = int(openings[following])
        stop = start + _grown(axes[:, start:], 4 * window, settings.dispersion_deg)
        labels[start:stop] = Kind.FIXATION
    return labels


def _ranges(values: Floats, window: int) -> Floats:
    """Largest less smallest value of the window that starts at each sample."""
    return cv2.morphologyEx(values[None], cv2.MORPH_GRADIENT, np.ones((1, window), np.uint8), anchor=(0, 0))[0]


def _grown(axes: Floats, guess: int, dispersion_deg: float) -> int:
    """How many samples stay within the dispersion. The running maxima of x, −x, y and −y add up to it."""
    while True:
        within = int(np.maximum.accumulate(axes[:, :guess], axis=1).sum(0, float).searchsorted(dispersion_deg, "right"))
        if within < guess:
            return within
        guess *= 4
