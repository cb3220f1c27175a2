"""One trial's gaze, with what several measures share, each worked out once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..events import degrees
from ..records import Bools, Box, Events, Floats, Kind, Screen, Stimulus, Trail, Trial
from .aoi import GRID, Areas, grid_over
from .alignment import follow_trail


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

    @cached_property
    def fixations(self) -> Events:
        return self.events.fixations

    @cached_property
    def saccades(self) -> Events:
        """Those whose amplitude is known."""
        known = np.isfinite(self.events.amplitude_deg) & (self.events.kind == Kind.SACCADE.value)
        return self.events[known]

    @cached_property
    def duration_ms(self) -> float:
        samples = self.trial.samples
        if samples is not None and len(samples) > 1:
            return float(samples.time_ms[-1] + samples.interval_ms)
        return float(np.fmax.reduce(self.events.end_ms, initial=0))

    @cached_property
    def observed_ms(self) -> float:
        """The time in which events could be seen: the basis of every rate."""
        return self.duration_ms - float(self.events.duration_ms[self.events.kind == Kind.LOSS.value].sum())

    @cached_property
    def places_deg(self) -> NDArray[np.complex128]:
        """Fixation centres as complex numbers: right of the screen's centre, plus i times below it."""
        x, y = degrees(self.fixations.x_px, self.fixations.y_px, self.screen)
        return x + 1j * y

    @cached_property
    def steps_deg(self) -> NDArray[np.complex128]:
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
        box = self.stimulus.box or Box(0, 0, *self.screen.size_px)
        return grid_over(box, self.fixations, GRID)

    @cached_property
    def trail(self) -> Trail:
        return follow_trail(self.fixations, self.stimulus.targets, self.screen)
