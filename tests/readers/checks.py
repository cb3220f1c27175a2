"""Whether trials hold the recording that was written into an export."""

import numpy as np
from numpy.testing import assert_allclose

from tests.readers.exports import PLACES, TIME_MS, X_PX, Y_PX


def check_samples(trials):
    for trial in trials:
        assert_allclose(trial.samples.time_ms, TIME_MS, atol=1e-6)
        assert_allclose([trial.samples.x_px, trial.samples.y_px], [X_PX, Y_PX], atol=1e-6)


def check_fixations(trials, tolerance=1e-6):
    for trial in trials:
        found = trial.events.fixations
        assert_allclose([found.start_ms, found.duration_ms], [[0, 200, 400], [200] * 3], atol=1e-6)
        assert_allclose(np.column_stack([found.x_px, found.y_px]), PLACES, atol=tolerance)
