"""The heatmap: where the time was spent."""

import numpy as np

from ..records import Floats, MeasuredTrial

_MIN_SIGMA_CELLS = 0.5
"""A narrower kernel would fall between the cells' centres."""


def heatmap(trial: MeasuredTrial, shape: tuple[int, int] = (32, 32), sigma_deg: float = 1.0) -> Floats:
    """Seconds of fixation in each cell of the stimulus, as (rows, columns).

    Each fixation spreads its duration as a Gaussian. What falls beyond the stimulus's edge is left out.
    """
    fixations = trial.events.fixations
    return spread(trial, *trial.normalised(fixations), fixations.duration_ms / 1000, shape, sigma_deg)


def spread(
    trial: MeasuredTrial, x: Floats, y: Floats, weights: Floats, shape: tuple[int, int], sigma_deg: float
) -> Floats:
    """Each weight spread as a Gaussian around its place, which is given in fractions of the stimulus.

    Several rows of weights give as many maps.
    """
    width_deg, height_deg = size_deg(trial)
    columns, rows = _kernels(x, shape[1], sigma_deg / width_deg), _kernels(y, shape[0], sigma_deg / height_deg)
    return (rows.T * weights[..., None, :]) @ columns


def size_deg(trial: MeasuredTrial) -> tuple[float, float]:
    """The stimulus's width and height."""
    across, down = trial.screen.px_per_deg
    return trial.box.width_px / across, trial.box.height_px / down


def _kernels(centres: Floats, cells: int, sigma: float) -> Floats:
    """Each centre's share of each cell along one axis. Centres and sigma are fractions of that axis."""
    sigma_cells = max(sigma * cells, _MIN_SIGMA_CELLS)
    distance = (np.arange(cells) + 0.5 - centres[:, None] * cells) / sigma_cells
    # The floor keeps far cells clear of subnormal numbers, which make the product many times slower.
    return np.exp(-0.5 * np.minimum(distance**2, 80)) / (sigma_cells * np.sqrt(2 * np.pi))
