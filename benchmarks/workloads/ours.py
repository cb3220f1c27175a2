"""EyeMap, through its Python API."""

from pathlib import Path

import numpy as np

from eyemap_core import DetectorSettings, Geometry, detect_events, measure_visit, read_recording, read_visit
from eyemap_core.records import Samples, Trial, resolve_screen
from eyemap_core.reports.picture_files import picture_files

from . import SCREEN, Work, warmed


def pipeline(path: str, warm_up: str) -> Work:
    def work(file: str) -> None:
        visit, _ = read_visit([file])
        for name, content in picture_files(measure_visit(visit, geometry=Geometry(*SCREEN))):
            Path(name).write_bytes(content)

    return warmed(work, path, warm_up)


def read(path: str) -> Work:
    return lambda: read_recording(path)


def detect(path: str, detector: str) -> Work:
    trial, screen = Trial("", "", Samples(*np.load(path))), resolve_screen(Geometry(*SCREEN))
    return lambda: detect_events(trial, screen, DetectorSettings(detector)).fixations


def read_and_measure(cohort: str, cache_folder: str) -> Work:
    """All that `eyemap train` does before the first fit."""
    from eyemap_core.cohorts import read_cohort
    from eyemap_core.records.cache import Cache
    from eyemap_core.training import check

    cache = Cache(Path(cache_folder))
    return lambda: check(read_cohort(cohort, cache=cache), cache=cache)
