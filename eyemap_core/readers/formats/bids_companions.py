"""The files that go with a BIDS recording: inherited JSON, stimulus events and eye events."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...records import Floats, ReadError
from ...records.mapping import TimeUnit
from ..cells import number
from ..labels import Labels
from ..naming import stimulus_name
from ..rows import Rows
from ..sources import Source
from ..text import texts
from ..units import MS_PER, sample_time_unit

_FOLDERS_ABOVE = 4


def entities(name: str) -> dict[str, str]:
    return dict(re.findall(r"([a-z]+)-([^_]+)_", name))


def _inherited(path: Path, ending: str) -> list[Path]:
    """The files with this ending that apply to `path`, from the most general to the most specific."""
    own = entities(path.name).items()
    folders = list(path.resolve().parents)[:_FOLDERS_ABOVE]
    top = next((at for at, folder in enumerate(folders) if (folder / "dataset_description.json").exists()), None)
    found = []
    for folder in reversed(folders if top is None else folders[: top + 1]):
        files = [*folder.glob(ending), *folder.glob(f"*_{ending}")]
        found += sorted((file for file in files if entities(file.name).items() <= own), key=lambda file: len(file.name))
    return [file for file in found if file.stat().st_size]


def companions(path: Path) -> list[Path]:
    endings = ("physio.json", "physioevents.json", "physioevents.tsv.gz", "events.json", "events.tsv")
    return [file for ending in endings for file in _inherited(path, ending)]


def sidecar(path: Path, suffix: str) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for file in _inherited(path, f"{suffix}.json"):
        merged |= json.loads(file.read_bytes())
    return merged


def annotate(path: Path, unit: TimeUnit | None, start_s: float, rows: Rows) -> None:
    """Label each sample with its stimulus and its eye event."""
    stamps = rows.numbers["time"]
    per_second = 1000 / MS_PER[sample_time_unit(stamps, unit)]
    shown = _records(path, "events.tsv", None)
    shown = [row for row in shown if stimulus_name(row.get("stim_file", ""))] or [
        row for row in shown if _figure(row, "duration") > 0
    ]
    onsets = np.array([_figure(row, "onset") for row in shown])
    # Onsets should count from the start of the run, but some data sets give them on the tracker's clock.
    clocks = ((stamps - stamps[0]) / per_second + start_s, stamps / per_second)
    clock = max(clocks, key=lambda time: np.count_nonzero((onsets >= time[0]) & (onsets <= time[-1])))
    names = [
        stimulus_name(row.get("stim_file") or row.get("trial_type", "")) or f"trial {at}"
        for at, row in enumerate(shown, 1)
    ]
    rows.labels["stimulus"] = _during(clock, onsets, [_figure(row, "duration") or np.inf for row in shown], names)
    about = sidecar(path, "physioevents")
    events = _records(path, "physioevents.tsv.gz", about.get("Columns", []))
    events = [row for row in events if row.get("trial_type") in ("fixation", "saccade", "blink")]
    lengths = [_figure(row, "duration") * per_second for row in events]
    onsets = np.array([_figure(row, "onset") for row in events])
    rows.labels["kind"] = rows.labels["index"] = _during(stamps, onsets, lengths, [row["trial_type"] for row in events])


def _figure(row: dict[str, str], column: str) -> float:
    return float(np.nan_to_num(number(row.get(column, "")) or 0))


def _records(path: Path, ending: str, header: list[str] | None) -> list[dict[str, str]]:
    files = _inherited(path, ending)
    if not files:
        return []
    try:
        lines = [line.split("\t") for line in texts(Source(files[-1].name, files[-1]))[0].whole().splitlines()]
    except ReadError:
        return []  # Data sets often carry empty placeholders.
    names = lines.pop(0) if header is None and lines else header or []
    return sorted((dict(zip(names, line, strict=False)) for line in lines), key=lambda row: _figure(row, "onset"))


def _during(time: Floats, onsets: Floats, lengths: Sequence[float], names: list[str]) -> Labels:
    """For each moment, the latest of these spans to have begun, if it has not ended."""
    latest = np.searchsorted(onsets, time + 1e-9, side="right")
    return Labels(np.where(time + 1e-9 < np.append(-np.inf, onsets + lengths)[latest], latest, 0), ["", *names])
