"""Training curves: by epoch for a network, by the number of training people otherwise."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from ..classifiers.people import balanced_weights
from ..records import Bools, Floats
from ..scoring.evaluation import Curve

History = list[tuple[float, float, float, float]]
"""For each step: loss and accuracy on the training rows, then on the held-out ones."""


def fitness(log_odds: Floats, is_case: Bools) -> tuple[float, float]:
    """Cross-entropy and accuracy, with the groups weighted equally."""
    margins, weights = np.where(is_case, log_odds, -log_odds), balanced_weights(is_case, np.arange(len(is_case)))
    return float(np.mean(weights * np.logaddexp(0, -margins))), float(np.mean(weights * (margins > 0)))


def curve_of(axis: Literal["epoch", "training people"], steps: Sequence[float], history: History) -> Curve:
    train_loss, train_accuracy, validation_loss, validation_accuracy = zip(*history, strict=True)
    return Curve(
        axis=axis,
        steps=tuple(steps),
        train_loss=train_loss,
        validation_loss=validation_loss,
        train_accuracy=train_accuracy,
        validation_accuracy=validation_accuracy,
    )
