"""Trials as one tidy table, which is also an input format."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from ..records import Floats, ReadError, Trial
from ..records.csv_text import as_cell
from ..records.trial import marks_of

_ROWS_AT_A_TIME = 2**17
_DECIMALS = 3


def write_tidy(trials: Sequence[Trial], path: Path) -> None:
    """Samples if every trial has them, otherwise fixations. `trial` tells two showings of one stimulus apart."""
    as_samples = all(trial.samples for trial in trials)
    if not as_samples and any(trial.samples and trial.events is None for trial in trials):
        raise ReadError("Some of these files hold only samples and others only fixations. Convert them separately.")
    batches = _batches(trials, as_samples)
    first = next(batches)
    with path.open("wb") as file:
        file.write(",".join(first.schema.names).encode() + b"\n")
        with csv.CSVWriter(file, first.schema, write_options=csv.WriteOptions(include_header=False)) as writer:
            writer.write(first)
            for batch in batches:
                writer.write(batch)


def _batches(trials: Sequence[Trial], as_samples: bool) -> Iterator[pa.RecordBatch]:
    marks = marks_of(trials)
    for count, trial in enumerate(trials, 1):
        numbers = _numbers(trial, as_samples)
        for start in range(0, len(numbers["x_px"]), _ROWS_AT_A_TIME):
            part = {name: _floats(values[start : start + _ROWS_AT_A_TIME]) for name, values in numbers.items()}
            size = len(part["x_px"])
            columns = {"participant": _text(trial.participant, size), "stimulus": _text(trial.stimulus, size), **part}
            columns["trial"] = pa.Array.from_buffers(pa.int32(), size, [None, pa.py_buffer(np.full(size, count, "i4"))])
            columns |= {mark: _text(str(getattr(trial.recording, mark)).lower(), size) for mark in marks}
            yield pa.RecordBatch.from_arrays(list(columns.values()), list(columns))


def _numbers(trial: Trial, as_samples: bool) -> Mapping[str, Floats]:
    if as_samples and (samples := trial.samples):
        return {"time_ms": samples.time_ms, "x_px": samples.x_px, "y_px": samples.y_px}
    assert trial.events is not None
    return {name: getattr(trial.events.fixations, name) for name in ("start_ms", "duration_ms", "x_px", "y_px")}


# Arrays are built from buffers because `pa.array` imports pandas.
def _floats(values: Floats) -> pa.Array:
    valid = np.packbits(np.isfinite(values), bitorder="little")
    buffers = [pa.py_buffer(valid), pa.py_buffer(values.astype(float, copy=False).round(_DECIMALS))]
    return pa.Array.from_buffers(pa.float64(), len(values), buffers)


def _text(value: str, size: int) -> pa.Array:
    content = str(as_cell(value)).encode()
    offsets = np.arange(size + 1, dtype=np.int64) * len(content)
    return pa.Array.from_buffers(pa.large_string(), size, [None, pa.py_buffer(offsets), pa.py_buffer(content * size)])
