"""Simulated visits as SMI sample text."""

import numpy as np
import pyarrow as pa
from pyarrow import csv

from ...records import Screen, Visit

_CLOCK_START_US = 5_000_000_000
_PAUSE_US = 2_000_000


def smi_text(visit: Visit, screen: Screen) -> bytes:
    """One eye, with a message row before each stimulus, and (0, 0) for loss. The header says that it is simulated."""
    trials = [(trial.stimulus, trial.samples) for trial in visit.trials if trial.samples is not None]
    header = [
        "## [iView]",
        "## Simulated:\tEyeMap",
        f"## Sample Rate:\t{trials[0][1].rate_hz:.0f}",
        f"## Subject:\t{visit.participant}",
        f"## Calibration Area:\t{screen.width_px}\t{screen.height_px}",
        f"## Stimulus Dimension [mm]:\t{screen.width_mm:g}\t{screen.height_mm:g}",
        f"## Head Distance [mm]:\t{screen.distance_mm:g}",
        "## ",
        "Time\tType\tTrial\tL POR X [px]\tL POR Y [px]\n",
    ]
    text = pa.BufferOutputStream()
    text.write("\n".join(header).encode())
    clock_us = _CLOCK_START_US
    for stimulus, samples in trials:
        text.write(f"{clock_us}\tMSG\t1\t# Message: {stimulus}.png\n".encode())
        stamps = clock_us + np.round(samples.time_ms * 1000).astype(np.int64)
        x, y = (np.nan_to_num(axis).round(2) for axis in (samples.x_px, samples.y_px))
        table = pa.table([stamps, pa.repeat("SMP", len(x)), pa.repeat(1, len(x)), x, y], names=list("tkixy"))
        csv.write_csv(table, text, csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none"))
        clock_us = int(stamps[-1]) + _PAUSE_US
    return text.getvalue().to_pybytes()
