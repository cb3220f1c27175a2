"""One trial's gaze, with what several measures share, each worked out once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..events import Points, degrees
from ..records import Bools, Events, Floats, Kind, Samples, Screen, Stimulus, Trail, Trial
from .alignment import follow_trail
from .aoi import GRID, Areas, grid_over

_NO_SAMPLES = Samples(np.empty(0), np.empty(0), np.empty(0))


def mean(values: Floats | Bools) -> float:
    """Several times quicker than NumPy's on a trial's few values, as are `deviation` and `quantile`."""
    return float(np.add.reduce(values)) / len(values) if len(values) else np.nan


def deviation(values: Floats) -> float:
    centred = values - mean(values)
    return float(centred @ centred / (len(values) - 1)) ** 0.5 if len(values) > 1 else np.nan


def quantile(values: Floats, share: float = 0.5) -> float:
    if not len(values):
        return np.nan
    ordered, place = np.sort(values), share * (len(values) - 1)
    low = int(place)
    return float(ordered[low] + (place - low) * (ordered[min(low + 1, len(values) - 1)] - ordered[low]))


@dataclass(frozen=True, eq=False)
class Gaze:
    trial: Trial
    stimulus: Stimulus
    screen: Screen
    events: Events
    part_a_ms: float = np.nan
    """For an alternating trail, the completion time of the visit's trail of numbers."""

    @cached_property
    def fixations(self) -> Events:
        return self.events.fixations

    @cached_property
    def saccades(self) -> Events:
        """Those whose amplitude is known."""
        known = np.isfinite(self.events.amplitude_deg) & (self.events.kind == Kind.SACCADE.value)
        return self.events[known]

    @property
    def samples(self) -> Samples:
        return self.trial.samples or _NO_SAMPLES

    @cached_property
    def valid_samples(self) -> int:
        return int(np.count_nonzero(np.isfinite(self.samples.x_px) & np.isfinite(self.samples.y_px)))

    @property
    def points_px(self) -> tuple[Floats, Floats]:
        """Where gaze was: by the samples, or by the fixations where there are none."""
        return self.samples.points_px if self.samples else (self.fixations.x_px, self.fixations.y_px)

    @cached_property
    def duration_ms(self) -> float:
        if self.samples.interval_ms > 0:
            return float(self.samples.time_ms[-1] + self.samples.interval_ms)
        return float(np.fmax.reduce(self.events.end_ms, initial=0))

    def per_minute(self, count: float) -> float:
        """Of the time in which the eyes were tracked."""
        tracked_ms = self.duration_ms - self.events.duration_ms[self.events.kind == Kind.LOSS.value].sum()
        return 60_000 * count / tracked_ms if tracked_ms >= 1 else np.nan

    @cached_property
    def places_deg(self) -> Points:
        """Fixation centres as complex numbers: right of the screen's centre, plus i times below it."""
        return degrees(self.fixations.x_px, self.fixations.y_px, self.screen)

    @cached_property
    def steps_deg(self) -> Points:
        return self.places_deg[1:] - self.places_deg[:-1]

    @cached_property
    def lengths_deg(self) -> Floats:
        return np.abs(self.steps_deg)

    @cached_property
    def directions(self) -> Floats:
        """Of each step that moves, in radians clockwise from rightward."""
        moves = self.steps_deg[self.lengths_deg > 0]
        return np.arctan2(moves.imag, moves.real)

    @cached_property
    def turns_deg(self) -> Floats:
        """The change of direction from one step to the next, from 0 to 180."""
        return np.degrees(np.arccos(np.cos(self.directions[1:] - self.directions[:-1])))

    @cached_property
    def grid(self) -> Areas:
        return grid_over(self.stimulus.box_on(self.screen.size_px), self.fixations, GRID)

    @cached_property
    def trail(self) -> Trail:
        return follow_trail(self.fixations, self.stimulus.targets, self.screen)
