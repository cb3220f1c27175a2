"""Samples and events, each as parallel arrays. Missing is NaN, never zero."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Samples:
    """Gaze in screen pixels from the top left: the mean of the valid eyes.

    Time starts at zero and never decreases. `eyes` holds "left" and "right" as (x, y) when both were recorded.
    """

    time_ms: Floats
    x_px: Floats
    y_px: Floats
    eyes: Mapping[str, tuple[Floats, Floats]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.time_ms)

    @cached_property
    def interval_ms(self) -> float:
        """The usual time between samples, unbiased by rounded or repeated stamps and by pauses."""
        span = min(30, len(self) // 4) or len(self) - 1
        if span < 1:
            return float("nan")
        return float(np.median(np.diff(self.time_ms[::span]))) / span

    @property
    def rate_hz(self) -> float:
        return 1000 / self.interval_ms if self.interval_ms > 0 else float("nan")

    @cached_property
    def points_px(self) -> tuple[Floats, Floats]:
        """An even selection of the valid positions: enough to tell where gaze lies."""
        x, y = (each[:: 1 + len(self) // 100_000] for each in (self.x_px, self.y_px))
        valid = np.isfinite(x) & np.isfinite(y)
        return x[valid], y[valid]


class Kind(IntEnum):
    FIXATION = 0
    SACCADE = 1
    OSCILLATION = 2
    BLINK = 3
    LOSS = 4


@dataclass(frozen=True, eq=False)
class Events:
    """Events in time order. The position is a fixation's centre or a saccade's landing point."""

    kind: Ints
    start_ms: Floats
    duration_ms: Floats
    x_px: Floats
    y_px: Floats
    amplitude_deg: Floats
    peak_velocity_deg_s: Floats

    @classmethod
    def listed(
        cls, start_ms: ArrayLike, duration_ms: ArrayLike, x_px: ArrayLike, y_px: ArrayLike, kind: ArrayLike = 0
    ) -> "Events":
        """Events known only by time and place, fixations unless `kind` says otherwise, put in time order."""
        start, duration, x, y = (np.asarray(column, float) for column in (start_ms, duration_ms, x_px, y_px))
        unknown = np.full(len(start), np.nan)
        kinds = np.broadcast_to(np.asarray(kind, np.uint8), start.shape)
        return cls(kinds, start, duration, x, y, unknown, unknown)[np.argsort(start, kind="stable")]

    def __len__(self) -> int:
        return len(self.kind)

    def __getitem__(self, rows: Bools | Ints | slice) -> "Events":
        return Events(*(getattr(self, column.name)[rows] for column in fields(self)))

    def of(self, kind: Kind) -> "Events":
        return self[self.kind == kind]

    @cached_property
    def fixations(self) -> "Events":
        """The fixations that have a position."""
        return self[(self.kind == Kind.FIXATION) & np.isfinite(self.x_px) & np.isfinite(self.y_px)]

    @property
    def end_ms(self) -> Floats:
        return self.start_ms + self.duration_ms
