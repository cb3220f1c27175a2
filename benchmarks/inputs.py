"""Simulated inputs, made from the seed on first use."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from eyemap_core.cohorts.simulator import (
    GEOMETRY,
    SCREEN,
    draw_person,
    render_samples,
    search_trail,
    simulate_cohort,
    smi_text,
    write_visit,
)
from eyemap_core.records import Groups, Protocol, Samples, Trial, Visit
from eyemap_core.stimuli import NUMBERS, STANDARD, trail_stimulus
from eyemap_core.stimuli.protocol_file import write_protocol
from eyemap_core.store import Location, open_store
from tests.store.clinic import fill, save

from .bench import Bench
from .workloads import RATE_HZ

SCREEN_OPTIONS = ("--screen", "1280x1024", "--screen-mm", "376x301", "--distance-mm", "700")
_ASC_HEAD = """** CONVERTED FROM simulated.edf
** DATE: Wed Mar  8 09:25:20 2023
** TYPE: EDF_FILE BINARY EVENT SAMPLE TAGGED
** VERSION: EYELINK II 1
**

MSG\t100 DISPLAY_COORDS 0 0 1279 1023
MSG\t101 RECCFG CR 1000 2 1 L
MSG\t101 GAZE_COORDS 0.00 0.00 1279.00 1023.00
START\t1000000 \tLEFT\tSAMPLES\tEVENTS
PRESCALER\t1
VPRESCALER\t1
PUPIL\tAREA
EVENTS\tGAZE\tLEFT\tRATE\t1000.00\tTRACKING\tCR\tFILTER\t2
SAMPLES\tGAZE\tLEFT\tRATE\t1000.00\tTRACKING\tCR\tFILTER\t2
"""
_BEGAZE_HEAD = """## [iView]
## Date:\t08.03.2023 09:25:20
## Sample Rate:\t1250
## Subject:\tP1
## Calibration Area:\t1280\t1024
## Stimulus Dimension [mm]:\t376\t301
## Head Distance [mm]:\t700
## Format:\tLEFT, POR, QUALITY, PLANE, MSG
##\x20
Time\tType\tTrial\tL POR X [px]\tL POR Y [px]\tL Pupil Diameter [mm]\tTiming\tPupil Confidence\tL Plane\t\
L Event Info\tStimulus
"""
_EVENT_SAMPLES, _SACCADE_SAMPLES = 300, 30


@cache
def gaze(bench: Bench, minutes: float) -> Samples:
    """One person tracing the numbers over and over."""
    rng, parts, count = np.random.default_rng(bench.seed), [], round(bench.size(minutes) * 60 * RATE_HZ)
    person, stimulus = draw_person(rng, False), trail_stimulus(NUMBERS, SCREEN.size_px)
    while sum(map(len, parts)) < count:
        parts.append(render_samples(search_trail(person, stimulus, SCREEN, rng), SCREEN, rng, RATE_HZ))
    x, y = (np.concatenate([getattr(part, axis) for part in parts])[:count].round(2) for axis in ("x_px", "y_px"))
    return Samples((np.arange(count) * 1000 / RATE_HZ).round(1), x, y)


@cache
def plain_csv(bench: Bench, minutes: float) -> Path:
    samples, path = gaze(bench, minutes), bench.new_folder() / "gaze.csv"
    columns = {name: pa.array(getattr(samples, name), from_pandas=True) for name in ("time_ms", "x_px", "y_px")}
    csv.write_csv(pa.table(columns), path)
    return path


def visit_file(bench: Bench, minutes: float, participant: str) -> Path:
    path = bench.new_folder() / f"{participant}.txt"
    path.write_bytes(smi_text(Visit(participant, (Trial(participant, NUMBERS, gaze(bench, minutes)),)), SCREEN))
    return path


def _rows(samples: Samples) -> enumerate[tuple[float, float]]:
    return enumerate(zip(np.nan_to_num(samples.x_px).tolist(), np.nan_to_num(samples.y_px).tolist(), strict=True))


def smi_export(bench: Bench, minutes: float) -> Path:
    """With all the columns of a real export. The vendor's events come at even intervals, here and in ASC."""
    with (path := bench.new_folder() / "smi.txt").open("w") as file:
        file.write(_BEGAZE_HEAD)
        for row, (x, y) in _rows(gaze(bench, minutes)):
            stamp, picture = 5_000_000_000 + 800 * row, f"s{row // (60 * RATE_HZ)}.png"
            if row % (60 * RATE_HZ) == 0:
                file.write(f"{stamp}\tMSG\t1\t# Message: {picture}\n")
            event = "Blink" if not x else "Fixation" if row % _EVENT_SAMPLES > _SACCADE_SAMPLES else "Saccade"
            file.write(f"{stamp}\tSMP\t1\t{x:.2f}\t{y:.2f}\t3.50\t0\t1\t1\t{event}\t{picture}\n")
    return path


def asc_export(bench: Bench, minutes: float) -> Path:
    """As many samples, stamped at 1000 Hz since an EyeLink has no 1250."""
    with (path := bench.new_folder() / "eyelink.asc").open("w") as file:
        file.write(_ASC_HEAD)
        for row, (x, y) in _rows(gaze(bench, minutes)):
            stamp, place = 1_000_000 + row, f"{x:7.1f}\t{y:7.1f}"
            if row % _EVENT_SAMPLES == _SACCADE_SAMPLES:
                file.write(f"ESACC L  {stamp - 30}\t{stamp - 1}\t30\t{place}\t{place}\t2.00\t200\nSFIX L   {stamp}\n")
            file.write(f"{stamp}\t{place}\t  800.0\t...\n" if x else f"{stamp}\t   .\t   .\t    0.0\t...\n")
            if row % _EVENT_SAMPLES == _EVENT_SAMPLES - 1:
                file.write(f"EFIX L   {stamp - 269}\t{stamp}\t270\t{place}\t    800\nSSACC L  {stamp + 1}\n")
        file.write(f"END\t{stamp + 1} \tSAMPLES\tEVENTS\tRES\t  35.00\t  35.00\n")
    return path


def group_sizes(bench: Bench, people: int) -> tuple[int, int]:
    """Cases and controls, in the paper's proportions. Training needs ten of each."""
    return round(bench.size(0.7 * people, 11)), round(bench.size(0.3 * people, 11))


def many_stimuli(bench: Bench, count: int) -> Path:
    """Forty people's fixations on `count` stimuli: the three trails, searched again and again under new names."""
    folder, count = bench.new_folder(), round(bench.size(count, 2))
    trails = [STANDARD[number % len(STANDARD)] for number in range(count)]
    cohort = simulate_cohort(*group_sizes(bench, 40), bench.seed, stimuli=trails)
    stimuli = [replace(each, name=f"page{number}") for number, each in enumerate(cohort.protocol.stimuli)]
    write_protocol(Protocol(GEOMETRY, tuple(stimuli)), folder)
    for (visit,) in (each.visits for each in cohort.participants):
        trials = [replace(trial, stimulus=each.name) for trial, each in zip(visit.trials, stimuli, strict=True)]
        write_visit(replace(visit, trials=tuple(trials)), folder / "recordings")
    labels = [f"{each.id},{Groups().name(bool(each.is_case))}" for each in cohort.participants]
    (folder / "participants.csv").write_text("\n".join(["participant,group", *labels, ""]))
    return folder


@cache
def data_folder(bench: Bench, visits: int) -> Path:
    """A store with two visits to a patient. They are copies of one visit's rows, and share its files."""
    store = open_store(Location(bench.new_folder() / "data"))
    save(store, "first", bench.seed)
    fill(store, round(bench.size(visits, 100)))
    return store.location.folder
