"""Knowing a trial again by what it holds."""

import hashlib

import numpy as np

from .arrays import Floats, Ints
from .pictures import Pictures
from .trial import Trial


def fingerprint(trial: Trial | Pictures) -> str:
    """A digest of the gaze alone, to a tenth of a pixel. Ids, names and dates play no part."""
    digest = hashlib.sha256()
    for column in _content(trial):
        tenths = np.multiply(column, 10, dtype=float)
        digest.update(np.nan_to_num(tenths, copy=False, nan=-1).round().astype("<f4") + 0.0)
    return digest.hexdigest()


def _content(trial: Trial | Pictures) -> list[Floats | Ints]:
    if isinstance(trial, Pictures):
        return [trial.views[view] for view in sorted(trial.views)]
    if trial.samples is not None:
        return [trial.samples.x_px, trial.samples.y_px]
    if trial.events is not None:
        return [trial.events.fixations.duration_ms, trial.events.fixations.x_px, trial.events.fixations.y_px]
    return []
