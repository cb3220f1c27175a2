"""Areas of interest: the cells of a grid over the stimulus, or a trail's targets."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..records import Box, Events, Floats, Ints, MeasuredTrial

GRID = 4


@dataclass(frozen=True, eq=False)
class Areas:
    """Measures per area, in `shape`. `area` is each fixation's flat index, or -1 outside every area."""

    fixations: Events
    area: Ints
    shape: tuple[int, ...]

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @cached_property
    def dwell_ms(self) -> Floats:
        return tally(self.area, self.shape, self.fixations.duration_ms)

    @cached_property
    def count(self) -> Floats:
        return tally(self.area, self.shape)

    @cached_property
    def first_ms(self) -> Floats:
        """Time to the first fixation; NaN where there was none."""
        first = np.full(self.size + 1, np.nan)
        np.fmin.at(first, self.area + 1, self.fixations.start_ms)
        return first[1:].reshape(self.shape)

    @cached_property
    def revisits(self) -> Floats:
        """Entries after the first."""
        return np.maximum(tally(_without_repeats(self.area), self.shape) - 1, 0)

    @cached_property
    def transitions(self) -> Ints:
        """Moves from the row's area to the column's, passing over fixations outside every area."""
        path = _without_repeats(self.area[self.area >= 0])
        return np.bincount(path[:-1] * self.size + path[1:], minlength=self.size**2).reshape(self.size, self.size)

    @property
    def entropy(self) -> float:
        """Of dwell time over the areas: 0 for one area, 1 for all alike."""
        return _bits(self.dwell_ms) / math.log2(max(self.size, 2))

    @property
    def transition_entropy(self) -> float:
        """Of the next area given this one, on the same scale."""
        return max(_bits(self.transitions) - _bits(self.transitions.sum(1)), 0) / math.log2(max(self.size, 2))


def tally(area: Ints, shape: tuple[int, ...], weights: Floats | None = None) -> Floats:
    """How often each area occurs, or the sum of its weights. -1 is outside them all."""
    return np.bincount(area + 1, weights, math.prod(shape) + 1)[1:].reshape(shape).astype(float)


def _without_repeats(area: Ints) -> Ints:
    return np.concatenate([area[:1], area[1:][area[1:] != area[:-1]]])


def _bits(weights: Floats | Ints) -> float:
    held = weights[weights > 0]
    shares = held / held.sum()
    return abs(float(shares @ np.log2(shares)))


def cells(x: Floats, y: Floats, n: int) -> Ints:
    """The flat cell, row by row, of positions given as fractions of the stimulus; -1 off it."""
    inside = (np.minimum(x, y) >= 0) & (np.maximum(x, y) <= 1)
    cell = np.minimum(np.floor(y * n), n - 1) * n + np.minimum(np.floor(x * n), n - 1)
    return np.where(inside, cell, -1).astype(np.intp)


def grid_over(box: Box, fixations: Events, n: int) -> Areas:
    return Areas(fixations, cells(*box.fractions(fixations.x_px, fixations.y_px), n), (n, n))


def grid(trial: MeasuredTrial, n: int = GRID) -> Areas:
    return grid_over(trial.box, trial.events.fixations, n)


def targets(trial: MeasuredTrial) -> Areas:
    """One area per target, in the trail's order."""
    fixations = trial.events.fixations
    area = trial.trail.target if trial.trail else np.full(len(fixations), -1)
    return Areas(fixations, area, (len(trial.stimulus.targets),))
