"""Putting every stimulus on one footing, so that a classifier sees how a trial differs from the usual one."""

from dataclasses import dataclass

import numpy as np

from ..records import Floats, Ints

_LARGEST_MEASURE = 4.0
"""In standard deviations. Further out, one measure would drown the others."""


@dataclass(frozen=True, eq=False)
class Scaler:
    """`centres` has each stimulus's mean input, and last the mean of all. `gain` is per measure or per channel."""

    centres: Floats
    gain: Floats

    def __call__(self, inputs: Floats, stimulus: Ints) -> Floats:
        """A missing measure becomes the usual value. A stimulus of -1 is one that was never seen."""
        scaled = np.nan_to_num((inputs - self.centres[stimulus]) * self.gain, copy=False)
        return scaled.clip(-_LARGEST_MEASURE, _LARGEST_MEASURE) if inputs.ndim == 2 else scaled

    @classmethod
    def fit(cls, inputs: Floats, stimulus: Ints, n_stimuli: int, weights: Floats) -> "Scaler":
        overall = _mean(inputs, weights, np.zeros(inputs.shape[1:]))
        means = [_mean(inputs[stimulus == each], weights[stimulus == each], overall) for each in range(n_stimuli)]
        centres = np.array([*means, overall], np.float32)
        variance = _mean((inputs - centres[stimulus]) ** 2, weights, np.zeros(inputs.shape[1:]))
        spread = np.sqrt(variance.reshape(-1, inputs.shape[-1]).mean(axis=0))
        varies = spread > 1e-5 * (1 + np.abs(overall).reshape(-1, inputs.shape[-1]).max(axis=0))
        return cls(centres, np.divide(1, spread, out=np.zeros_like(spread), where=varies).astype(np.float32))


def _mean(inputs: Floats, weights: Floats, otherwise: Floats) -> Floats:
    known = np.isfinite(inputs)
    total = np.tensordot(weights, known, 1)
    return np.divide(np.tensordot(weights, np.where(known, inputs, 0), 1), total, out=otherwise.copy(), where=total > 0)
