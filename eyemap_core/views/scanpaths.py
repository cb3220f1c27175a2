"""The scanpath as an image that keeps its order."""

from dataclasses import dataclass

import numpy as np

from ..records import Floats, MeasuredTrial
from .heatmaps import size_deg, spread

_LINE_DEG = 0.3
_MOST_POINTS_PER_STEP = 100
_FIXATION_DEG_PER_S = 10.0
"""A fixation of one second puts down as much ink as this length of line."""


@dataclass(frozen=True, eq=False)
class Path:
    """Points along the lines between fixations, in fractions of the stimulus. Each stands for `length_deg` of line."""

    x: Floats
    y: Floats
    time_ms: Floats
    length_deg: Floats

    @classmethod
    def of(cls, trial: MeasuredTrial, spacing_deg: float) -> "Path":
        fixations = trial.events.fixations
        x, y = trial.normalised(fixations)
        width_deg, height_deg = size_deg(trial)
        lengths = np.hypot(np.diff(x) * width_deg, np.diff(y) * height_deg)
        counts = np.clip(np.ceil(lengths / spacing_deg), 1, _MOST_POINTS_PER_STEP).astype(int)
        step = np.repeat(np.arange(len(counts)), counts)
        share = (np.arange(len(step)) - (counts.cumsum() - counts)[step] + 0.5) / counts[step]
        x, y, time_ms = (each[step] + share * np.diff(each)[step] for each in (x, y, fixations.start_ms))
        return cls(x, y, time_ms, (lengths / counts)[step])


def scanpath_image(trial: MeasuredTrial, side: int) -> Floats:
    """Degrees of line in each cell, with a blot for each fixation, as (side, side, 3).

    The ink moves from the first channel through the second to the third as the trial goes on.
    """
    fixations = trial.events.fixations
    path = Path.of(trial, max(_LINE_DEG, min(size_deg(trial)) / side / 2))
    x, y = np.hstack([(path.x, path.y), trial.normalised(fixations)])
    ink = np.concatenate([path.length_deg, fixations.duration_ms / 1000 * _FIXATION_DEG_PER_S])
    time_ms = np.concatenate([path.time_ms, fixations.start_ms])
    phase = np.interp(time_ms, fixations.start_ms[[0, -1]], [0, 2]) if len(fixations) else time_ms
    shares = np.maximum(1 - np.abs(phase - np.arange(3)[:, None]), 0)
    return np.moveaxis(spread(trial, x, y, ink * shares, (side, side), _LINE_DEG), 0, -1)
