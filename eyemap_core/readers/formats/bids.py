"""BIDS eye tracking: a table with no header for each eye, described by JSON files beside and above it."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ...records import Floats, ReadError, Recording, Samples, Trial
from ...records.mapping import Origin, PositionUnit
from ..cells import key, number
from ..dialect import Dialect
from ..facts import geometry_from
from ..layout import Layout, Point
from ..naming import Hints
from ..sources import Source
from ..table import Table
from ..table_reader import read_table
from ..text import Text
from ..trials import mean_gaze
from ..units import position_unit_in, time_unit_in
from .bids_companions import annotate, companions, entities, sidecar

_PHYSIO = re.compile(r"(.*?)(_recording-[^_/]+)?_physio\.tsv(\.gz)?")
_COMPANION = re.compile(r".*_(physioevents|events|scans|sessions|channels|beh|stim)\.tsv(\.gz)?")
_ORIGINS: dict[str, Origin] = {"topleft": "top-left", "bottomleft": "bottom-left", "centercenter": "centre-y-up"}


def is_bids(text: Text) -> bool:
    return has_bids_name(text.source)


def has_bids_name(source: Source) -> bool:
    """The one format that is known by its name, because the table itself says nothing."""
    return bool(_PHYSIO.fullmatch(source.path.name))


def without_companions(sources: Sequence[Source]) -> list[Source]:
    """Event tables are read with their recording, not as recordings."""
    has_bids = any(_PHYSIO.fullmatch(source.name) for source in sources)
    return [source for source in sources if not (has_bids and _COMPANION.fullmatch(source.name))]


def files_of_run(source: Source) -> list[Path]:
    """Each eye's table, and all that is read with it. Nothing, for a file of another format."""
    if not has_bids_name(source):
        return []
    run = _run(source.path.name)
    eyes = sorted(path for path in source.path.parent.iterdir() if _run(path.name) == run)
    return [file for eye in eyes for file in (eye, *companions(eye))]


def _run(name: str) -> str:
    """What the names of one recording's eyes share. Any other file stands alone."""
    return found[1] if (found := _PHYSIO.fullmatch(name)) else name


def read_bids(text: Text, hints: Hints) -> list[Trial]:
    path = text.source.path
    try:
        about = sidecar(path, "physio")
        if "Columns" not in about:
            raise ReadError("has no header, and its _physio.json was not found. Give the BIDS folder, or a zip of it.")
        if about.get("PhysioType", "eyetrack") != "eyetrack" or "x_coordinate" not in about["Columns"]:
            raise ReadError("is a BIDS recording of something other than gaze. Give the eye-tracking files.")
        if about.get("SampleCoordinateSystem", "gaze-on-screen") != "gaze-on-screen":
            raise ReadError("gives gaze relative to the head or the scene, not to a screen, so it cannot be used.")
        screen = sidecar(path, "events").get("StimulusPresentation", {})
        table = Table(text, Dialect(), tuple(map(str, about["Columns"])), 0)
        layout, recording = _layout(about, screen), _recording(text.source.name, about, screen)
        with_events = partial(annotate, path, layout.time_unit, float(about.get("StartTime", 0)))
    except (ValueError, TypeError, AttributeError, IndexError, OverflowError, RecursionError) as fault:
        raise ReadError(
            f"has JSON files that do not follow BIDS ({fault}). Check them with the BIDS validator."
        ) from None
    if not layout.fitted(table):
        raise ReadError("lacks timestamp, x_coordinate or y_coordinate among its Columns. Check its _physio.json.")
    named = entities(path.name)
    person, eye = (f"sub-{named['sub']}" if "sub" in named else ""), str(about.get("RecordedEye"))
    trials = read_table(table, layout, hints, recording, with_events)
    stimulus = named.get("task", "") if [trial.stimulus for trial in trials] == ["trial 1"] else ""
    return [
        replace(trial, participant=person, stimulus=stimulus or trial.stimulus, samples=_as_eye(trial.samples, eye))
        for trial in trials
    ]


def _as_eye(samples: Samples | None, eye: str) -> Samples | None:
    return samples and replace(samples, eyes={eye: (samples.x_px, samples.y_px)})


def join_eyes(files: dict[str, list[Trial]]) -> dict[str, list[Trial]]:
    """One recording from the left eye's file and the right's. A third file, of their mean, adds nothing."""
    runs: dict[str, list[str]] = {}
    for name in files:
        runs.setdefault(_run(name), []).append(name)
    return {
        names[0]: list(map(_joined, *(files[name] for name in names)))
        if _PHYSIO.fullmatch(names[0])
        else files[names[0]]
        for names in runs.values()
    }


def _joined(*trials: Trial) -> Trial:
    time = trials[0].samples.time_ms  # type: ignore[union-attr]
    eyes: dict[str, tuple[Floats, Floats]] = {}
    for samples in filter(None, (trial.samples for trial in trials)):
        nearest = np.searchsorted(samples.time_ms, time - np.nan_to_num(samples.interval_ms) / 2).clip(
            max=len(samples) - 1
        )
        eyes |= {eye: (x[nearest], y[nearest]) for eye, (x, y) in samples.eyes.items()}
    if not {"left", "right"} <= set(eyes):
        return replace(trials[0], samples=replace(trials[0].samples, eyes={}))  # type: ignore[type-var]
    eyes = {eye: eyes[eye] for eye in ("left", "right")}
    return replace(trials[0], samples=Samples(time, *mean_gaze(eyes), eyes))


def _layout(about: dict[str, Any], screen: dict[str, Any]) -> Layout:
    origin = key("".join(screen.get("ScreenOrigin") or about.get("EnvironmentCoordinates", "top-left")))
    origin = "centercenter" if origin == "center" else origin
    if origin not in _ORIGINS:
        raise ValueError(f"ScreenOrigin is {origin!r}")
    unit: PositionUnit | None = position_unit_in(
        about.get("x_coordinate", {}).get("Units") or about.get("SampleCoordinateUnits", "")
    )
    return Layout(
        "BIDS eye tracking",
        "",
        "timestamp | eyetimestamp",
        (Point("xcoordinate", "ycoordinate"),),
        time_unit=time_unit_in(about.get("timestamp", {}).get("Units", "")),
        position_unit=unit,
        origin=_ORIGINS[origin],
    )


def _recording(name: str, about: dict[str, Any], screen: dict[str, Any]) -> Recording:
    """Lengths are in metres. One that no screen could have is dropped."""
    pairs = (screen.get(each) for each in ("ScreenResolution", "ScreenSize"))
    px, metres = (pair if isinstance(pair, list) else (0, 0) for pair in pairs)
    distance = screen.get("ScreenDistance", 0)
    distance = 0 if isinstance(distance, str) else math.hypot(*np.ravel(distance))
    geometry = geometry_from(
        width_px=float(px[0]),
        height_px=float(px[1]),
        width_mm=1000 * float(metres[0]),
        height_mm=1000 * float(metres[1]),
        distance_mm=1000 * distance,
    )
    rate, error = (number(str(about.get(each))) for each in ("SamplingFrequency", "AverageCalibrationError"))
    figures = (each if each and 0 < each < math.inf else None for each in (rate, error))
    return Recording(name, "BIDS eye tracking", str(about.get("Manufacturer", "")), geometry, *figures)  # type: ignore[arg-type]
