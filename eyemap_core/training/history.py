"""Loss and accuracy as training goes on."""

import numpy as np

from ..classifiers.people import balanced_weights
from ..records import Bools, Floats

History = list[tuple[float, float, float, float]]
"""For each step: loss and accuracy on the training rows, then on the held-out ones."""


def fitness(log_odds: Floats, is_case: Bools) -> tuple[float, float]:
    """Cross-entropy and accuracy, with the groups weighted equally."""
    margins, weights = np.where(is_case, log_odds, -log_odds), balanced_weights(is_case, np.arange(len(is_case)))
    return float(np.mean(weights * np.logaddexp(0, -margins))), float(np.mean(weights * (margins > 0)))
