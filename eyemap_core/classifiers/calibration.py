"""From a classifier's decisions to log-odds, where zero means as like one group as the other."""

from dataclasses import dataclass

import numpy as np

from ..records import Bools, Floats
from .regression import fit_logistic

_PRIOR_VARIANCE = 4.0
_LEAST_SLOPE = 0.05
"""Both are of log-odds per standard deviation of the decisions."""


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
        middle = float(decisions[is_case].mean() + decisions[~is_case].mean()) / 2
        spread = float(decisions.std())
        if spread < 1e-9:
            return cls(_LEAST_SLOPE, -_LEAST_SLOPE * middle)
        intercept, slope = fit_logistic((decisions[:, None] - middle) / spread, is_case, _PRIOR_VARIANCE).tolist()
        if slope < _LEAST_SLOPE:
            slope, intercept = _LEAST_SLOPE, 0.0
        return cls(slope / spread, intercept - slope * middle / spread)
