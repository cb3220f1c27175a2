"""From a classifier's decisions to log-odds, where zero means as like one group as the other."""

from dataclasses import dataclass

import numpy as np

from ..records import Bools, Floats

_PRIOR_VARIANCE = 4.0
_LEAST_SLOPE = 0.05
"""Both are of log-odds per standard deviation of the decisions."""


def logistic(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(np.asarray(log_odds, float) / 2)


@dataclass(frozen=True)
class Calibration:
    """A rising line, so it never reverses an order."""

    slope: float
    intercept: float

    def __post_init__(self) -> None:
        if not self.slope > 0:
            raise ValueError("a calibration's slope must be positive")

    def __call__(self, decisions: Floats) -> Floats:
        return self.slope * np.asarray(decisions, float) + self.intercept

    @classmethod
    def fit(cls, decisions: Floats, is_case: Bools) -> "Calibration":
        """Platt's method on held-out people, with the groups weighted equally.

        Decisions that tell nothing, or point the wrong way, give probabilities near one half.
        """
        from sklearn.linear_model import LogisticRegression

        middle = float(decisions[is_case].mean() + decisions[~is_case].mean()) / 2
        spread = float(decisions.std())
        if spread < 1e-9:
            return cls(_LEAST_SLOPE, -_LEAST_SLOPE * middle)
        line = LogisticRegression(C=_PRIOR_VARIANCE, class_weight="balanced")
        line.fit((decisions[:, None] - middle) / spread, is_case)
        slope, intercept = line.coef_.item(), line.intercept_.item()
        if slope < _LEAST_SLOPE:
            slope, intercept = _LEAST_SLOPE, 0.0
        return cls(slope / spread, intercept - slope * middle / spread)
