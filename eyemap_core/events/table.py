"""Events as one tidy table."""

import csv
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..records import Events, Kind, Trial
from ..records.csv_text import as_cell
from ..records.trial import marks_of

_NUMBERS = ("start_ms", "duration_ms", "x_px", "y_px", "amplitude_deg", "peak_velocity_deg_s")
_KIND_NAMES = {kind.value: kind.name.lower() for kind in Kind}


def write_events(found: Sequence[tuple[Trial, Events]], path: Path) -> None:
    """One row per event; what is unknown is empty. `trial` tells two showings of one stimulus apart."""
    marks = marks_of([trial for trial, _ in found])
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["participant", "stimulus", "kind", *_NUMBERS, "trial", *marks])
        for count, (trial, events) in enumerate(found, 1):
            names = as_cell(trial.participant), as_cell(trial.stimulus)
            ending = [count, *(str(getattr(trial.recording, mark)).lower() for mark in marks)]
            numbers = np.column_stack([getattr(events, name) for name in _NUMBERS]).round(3)
            cells = np.where(np.isfinite(numbers), numbers.astype(object), "").tolist()
            rows = zip(events.kind.tolist(), cells, strict=True)
            writer.writerows([*names, _KIND_NAMES[kind], *row, *ending] for kind, row in rows)
