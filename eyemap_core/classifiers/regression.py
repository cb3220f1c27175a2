"""The logistic curve, and its fit to a few columns: for calibration and for the baselines."""

import numpy as np

from ..records import Bools, Floats
from .people import balanced_weights

_MOST_STEPS, _SETTLED = 50, 1e-8


def logistic(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(np.asarray(log_odds, float) / 2)


def fit_logistic(inputs: Floats, is_case: Bools, prior_variance: float = 1.0) -> Floats:
    """The intercept and then a slope for each column, by Newton's method, with the groups weighted equally."""
    design = np.column_stack([np.ones(len(inputs)), inputs])
    weights = balanced_weights(is_case, np.arange(len(is_case)))
    ridge = np.diag([1e-6, *np.full(inputs.shape[1], 1 / prior_variance)])
    coefficients = np.zeros(design.shape[1])
    for _ in range(_MOST_STEPS):
        p = logistic(design @ coefficients)
        gradient = design.T @ (weights * (is_case - p)) - ridge @ coefficients
        step = np.linalg.solve((design.T * weights * p * (1 - p)) @ design + ridge, gradient)
        coefficients += step
        if np.abs(step).max() < _SETTLED:
            break
    return coefficients
