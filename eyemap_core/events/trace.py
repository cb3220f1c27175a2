"""Samples made ready for a detector: evenly spaced, in degrees, with gaps filled and marked."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ..records import Bools, Floats, Samples, Screen
from .runs import members, runs

Points = NDArray[np.complexfloating[Any, Any]]
"""Positions or velocities as complex numbers: rightward, plus i times downward."""

# Eye movements hold next to nothing above 100 Hz, so faster recordings are averaged down to between this and twice it.
_WORKING_HZ = 490
VELOCITY_MS = 12
_STAMP_JITTER_MS = 10
_MAX_PAUSE_MS, _MAX_GROWTH = 600, 4
_SPIKE_MS = 5
_FILTERED_AT_ONCE, _ALIGNED = 2**15, 64


def degrees(x_px: Floats, y_px: Floats, screen: Screen) -> Points:
    """Angles from the screen's centre, for an eye in front of it."""

    def angle(px: Floats, size_px: int, size_mm: float) -> Floats:
        return np.arctan((px - size_px / 2) * (size_mm / size_px / screen.distance_mm)) * (180 / math.pi)

    places = angle(x_px, screen.width_px, screen.width_mm).astype(np.result_type(x_px, np.complex64))
    places.imag = angle(y_px, screen.height_px, screen.height_mm)
    return places


@dataclass(frozen=True, eq=False)
class Trace:
    """Sample i lasts from `edges_ms[i]` to `edges_ms[i + 1]`. Where it is `lost`, its position is interpolated."""

    edges_ms: Floats
    x_px: Floats
    y_px: Floats
    place_deg: Points
    lost: Bools
    interval_ms: float

    def __len__(self) -> int:
        return len(self.lost)

    def count(self, duration_ms: float) -> int:
        """The samples in so much time: at least one."""
        return max(1, round(duration_ms / self.interval_ms))

    def velocity_over(self, window_ms: float) -> Points:
        """In degrees a second from each sample to the next: the slope of a line fitted over the window.

        The window has an even number of samples, so that at low rates it is the plain difference and blurs nothing.
        """
        half = max(1, math.ceil(window_ms / 2 / self.interval_ms - 0.1))
        taps = np.arange(2 * half) - (half - 0.5)
        taps *= 1000 / self.interval_ms / (taps @ taps)
        pairs = self.place_deg.view(np.float32).reshape(1, -1, 2)
        slopes, margin = np.empty_like(pairs), _ALIGNED * (2 + half // _ALIGNED)
        for start in range(0, len(self), _FILTERED_AT_ONCE):  # OpenCV is several times slower on one long row.
            first, stop = max(0, start - margin), start + _FILTERED_AT_ONCE
            part = pairs[:, first : stop + margin]
            filtered = cv2.filter2D(part, -1, taps[None], anchor=(half - 1, 0), borderType=cv2.BORDER_REPLICATE)
            slopes[:, start:stop] = filtered[:, start - first : stop - first]
        return slopes.reshape(-1).view(np.complex64)

    @cached_property
    def velocity(self) -> Points:
        return self.velocity_over(VELOCITY_MS)

    @cached_property
    def speed(self) -> Floats:
        return np.abs(self.velocity)


def prepare(samples: Samples, screen: Screen) -> Trace:
    """`samples` must have a rate."""
    time_ms, x_px, y_px = _with_pauses_marked(samples)
    block = min(max(1, int(samples.rate_hz / _WORKING_HZ)), len(samples))
    x_px, y_px = _averaged(x_px, block), _averaged(y_px, block)
    edges_ms = np.append(time_ms[::block][: len(x_px)], time_ms[-1] + samples.interval_ms)
    lost = ~(_plausible(x_px, screen.width_px) & _plausible(y_px, screen.height_px))
    _fill(x_px, lost)
    _fill(y_px, lost)
    interval_ms = samples.interval_ms * block
    place_deg = degrees(_despiked(x_px, interval_ms), _despiked(y_px, interval_ms), screen)
    return Trace(edges_ms, x_px, y_px, place_deg, lost, interval_ms)


def _with_pauses_marked(samples: Samples) -> tuple[Floats, Floats, Floats]:
    """Some trackers write no rows while the eye is lost. Put lost samples there, but only enough to outlast a blink."""
    time_ms, interval_ms = samples.time_ms, samples.interval_ms
    steps_ms = np.diff(time_ms)
    before = np.flatnonzero(steps_ms > 1.5 * interval_ms + _STAMP_JITTER_MS)
    if not len(before):
        return time_ms, samples.x_px, samples.y_px
    missing = np.rint(np.minimum(steps_ms[before], _MAX_PAUSE_MS) / interval_ms).astype(np.intp) - 1
    counts = np.clip(missing, 1, _MAX_GROWTH * len(time_ms) // len(before))
    at = np.repeat(before, counts)
    stamps_ms = time_ms[at] + interval_ms * (members(np.zeros_like(counts), counts) + 1)
    x_px, y_px = (np.insert(each, at + 1, np.nan) for each in (samples.x_px, samples.y_px))
    return np.insert(time_ms, at + 1, stamps_ms), x_px, y_px


def _averaged(values: Floats, block: int) -> Floats:
    """A copy with the mean of each block, or any one valid value where some are lost."""
    columns = values[: len(values) // block * block].reshape(-1, block).T
    with np.errstate(over="ignore", invalid="ignore"):
        means = columns[0].astype(np.float32)
        for column in columns[1:]:
            means += column
        means /= block
        partial = np.flatnonzero(np.isnan(means))
        means[partial] = np.fmax.reduce(columns[:, partial])
    return means


def _plausible(px: Floats, size_px: int) -> Bools:
    """A whole screen beyond the edge, a tracker is following a lash or a reflection and not the eye."""
    return (px > -size_px) & (px < 2 * size_px)


def _fill(values: Floats, lost: Bools) -> None:
    starts, stops = runs(lost)
    known = np.column_stack([starts - 1, stops]).ravel()
    known = known[(known >= 0) & (known < len(values))]
    values[lost] = np.interp(members(starts, stops), known, values[known]) if len(known) else 0


def _despiked(values: Floats, interval_ms: float) -> Floats:
    """A running median, which removes a wild sample or two and leaves a saccade's ramp as it is."""
    return cv2.medianBlur(values[None], 5 if 2 * interval_ms <= _SPIKE_MS else 3)[0]
