"""The heatmap: where the time was spent."""

import numpy as np

from ..records import Events, Floats, MeasuredTrial

_MIN_SIGMA_CELLS = 0.5
"""A narrower kernel would fall between the cells' centres."""


def heatmap(trial: MeasuredTrial, shape: tuple[int, int] = (32, 32), sigma_deg: float = 1.0) -> Floats:
    """Seconds of fixation in each cell of the stimulus, as (rows, columns).

    Each fixation spreads its duration as a Gaussian. What falls beyond the stimulus's edge is left out.
    """
    fixations = trial.events.fixations
    return spread(trial, fixations, np.nan_to_num(fixations.duration_ms) / 1000, shape, sigma_deg)


def spread(trial: MeasuredTrial, events: Events, weights: Floats, shape: tuple[int, int], sigma_deg: float) -> Floats:
    """The events' weights, each spread as a Gaussian around its position."""
    x, y = trial.normalised(events)
    across, down = trial.screen.px_per_deg
    columns = _kernels(x, shape[1], sigma_deg * across / trial.box.width_px)
    rows = _kernels(y, shape[0], sigma_deg * down / trial.box.height_px)
    return (rows.T * weights) @ columns


def _kernels(centres: Floats, cells: int, sigma: float) -> Floats:
    """Each centre's share of each cell along one axis. Centres and sigma are fractions of that axis."""
    sigma_cells = max(sigma * cells, _MIN_SIGMA_CELLS)
    distance = (np.arange(cells) + 0.5 - centres[:, None] * cells) / sigma_cells
    return np.exp(-0.5 * np.minimum(distance**2, 200)) / (sigma_cells * np.sqrt(2 * np.pi))
