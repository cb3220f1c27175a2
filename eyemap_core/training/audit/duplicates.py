"""People who share a recording, even one that was renamed, trimmed or saved in another format."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping

import numpy as np

from ...records import Events

RUN = 5


def fixation_runs(fixations: Events) -> list[int]:
    """One mark for each run of five fixations: their whole-pixel positions and the milliseconds between them."""
    steps = np.column_stack([fixations.x_px[1:], fixations.y_px[1:], np.diff(fixations.start_ms)]).round()
    rows = list(map(tuple, steps.tolist()))
    return [hash(run) for run in zip(*(rows[offset:] for offset in range(RUN)), strict=False)]


def duplicates(marks: Mapping[str, Iterable[Hashable]]) -> list[tuple[str, ...]]:
    """The ids that share a mark."""
    owners = defaultdict(list)
    for id, own in marks.items():
        for mark in own:
            owners[mark].append(id)
    return sorted({tuple(ids) for ids in owners.values() if len(ids) > 1})
