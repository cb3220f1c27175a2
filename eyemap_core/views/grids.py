"""The AOI grid as stacked maps."""

import numpy as np

from ..measures import aoi
from ..records import Floats, Kind, MeasuredTrial
from .scanpaths import Path

GRID = 8
TRANSITION_SHAPE = (aoi.GRID, aoi.GRID, aoi.GRID**2 + 1)
_PATH_SPACING_DEG = 0.5


def stacked_maps(trial: MeasuredTrial, blinks: bool = False) -> Floats:
    """Per cell: seconds of fixation, fixations, degrees of saccade path and, if asked for, blinks."""
    areas, path = aoi.grid(trial, GRID), Path.of(trial, _PATH_SPACING_DEG)
    maps = [areas.dwell_ms / 1000, areas.count, _tally(path.x, path.y, path.length_deg)]
    if blinks:
        maps.append(_tally(*trial.normalised(trial.events.of(Kind.BLINK))))
    return np.stack(maps, axis=-1)


def binarised_grid(trial: MeasuredTrial) -> Floats:
    """One for each cell that was looked at."""
    return (aoi.grid(trial, GRID).count[..., None] > 0).astype(float)


def transition_maps(trial: MeasuredTrial) -> Floats:
    """Per cell of the coarse grid: the probability of moving on to each cell, and then its revisits."""
    areas = aoi.grid(trial)
    probabilities = areas.transitions / np.maximum(areas.transitions.sum(axis=1, keepdims=True), 1)
    return np.dstack([probabilities.reshape(*areas.shape, -1), areas.revisits])


def _tally(x: Floats, y: Floats, weights: Floats | None = None) -> Floats:
    return aoi.tally(aoi.cells(x, y, GRID), (GRID, GRID), weights)
