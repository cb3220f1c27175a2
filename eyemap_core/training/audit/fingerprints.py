"""Marks by which a recording is known again after it was renamed, trimmed or saved in another format."""

import numpy as np

from ...records import Events

RUN = 5


def fingerprints(fixations: Events) -> list[int]:
    """One mark for each run of five fixations: their whole-pixel positions and the milliseconds between them."""
    steps = np.column_stack([fixations.x_px[1:], fixations.y_px[1:], np.diff(fixations.start_ms)]).round()
    rows = list(map(tuple, steps.tolist()))
    return [hash(run) for run in zip(*(rows[offset:] for offset in range(RUN)), strict=False)]
