"""Recordings: each is read, and then measured."""

import gzip
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from eyemap_core.readers import read_visit
from eyemap_core.records import Geometry
from eyemap_core.reports.spreadsheet import workbook
from eyemap_core.scoring import analyze
from tests.fuzz import mutations
from tests.readers import exports

_MOST_MEASURED = 1000  # A swollen file can have 20,000 trials, which take longer to measure than the time limit.
_SMI = (exports.smi_samples, exports.smi_older, exports.smi_events, exports.begaze_raw, exports.begaze_events)
_TABLES = [each for each in (*exports.SAMPLE_EXPORTS, *exports.FIXATION_EXPORTS) if each not in (*_SMI, exports.asc)]


@cache
def _exported(export, *options):
    return export(*options).encode()


@cache
def _packed():
    with tempfile.TemporaryDirectory() as folder:
        bids = mutations.read(exports.write_bids(Path(folder)))
    rows = [line.split(",") for line in exports.plain_fixations().splitlines()]
    numbers = [[int(cell) if cell.isdecimal() else cell for cell in row] for row in rows]
    pair = {"P7 Samples.txt": _exported(exports.smi_samples), "P7 Events.txt": _exported(exports.smi_events)}
    return [
        *[bids] * 3,
        {"a.xlsx": workbook({"a": numbers})},
        {"a.xlsx": workbook({"a": rows, "b": [("Notes",)]})},
        {"a.txt.gz": gzip.compress(_exported(exports.smi_samples), mtime=0)},
        {"a.zip": mutations.zipped(pair)},
        {"a.zip": mutations.zipped({"in/b.zip": mutations.zipped({"é.csv": _exported(exports.plain_samples)})})},
    ]


def _check(files, rng, folder):
    path = mutations.write(mutations.members(files, rng), folder / "given")
    given = path / next(iter(files)) if len(files) == 1 else path
    geometry = rng.choice([exports.SCREEN] * 4 + [Geometry()])
    visit, _ = read_visit([given], geometry=geometry)
    for trial in visit.trials:
        assert trial.participant and trial.stimulus and (trial.samples or trial.events is not None)
        assert 0 < (trial.recording.nominal_rate_hz or 1) < np.inf
        assert 0 <= (trial.recording.calibration_error_deg or 0) < np.inf
        if samples := trial.samples:
            assert samples.time_ms[0] == 0 and np.isfinite(samples.time_ms).all()
            assert np.all(np.diff(samples.time_ms) >= 0)
            assert np.array_equal(np.isfinite(samples.x_px), np.isfinite(samples.y_px))
        if trial.events:
            assert np.isfinite(trial.events.end_ms).all() and trial.events.duration_ms.min() >= 0
    analyze(replace(visit, trials=visit.trials[:_MOST_MEASURED]), None, geometry=geometry)


def smi(rng, folder):
    _check({"a.txt": _exported(rng.choice(_SMI))}, rng, folder)


def eyelink(rng, folder):
    _check({"a.asc": _exported(exports.asc, rng.choice(["GAZE", "GAZE", ""]))}, rng, folder)


def tables(rng, folder):
    _check({"a.csv": _exported(rng.choice(_TABLES))}, rng, folder)


def archives(rng, folder):
    _check(rng.choice(_packed()), rng, folder)
