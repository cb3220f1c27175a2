"""Simulated visits and cohorts, in memory or as files."""

import csv
import gzip
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from ...records import (
    Cohort,
    CohortError,
    Events,
    Geometry,
    Groups,
    Participant,
    Progress,
    Recording,
    Trial,
    Visit,
    no_progress,
    resolve_screen,
)
from ...stimuli import STANDARD, trail_protocol, trail_stimulus
from ...stimuli.protocol_file import write_protocol
from .people import Person, draw_person
from .search import search_trail
from .smi import smi_text
from .tracker import render_samples

GEOMETRY = Geometry(1280, 1024, 376, 301, 700)
SCREEN = resolve_screen(GEOMETRY)


def simulate_visit(
    participant: str,
    person: Person,
    rng: np.random.Generator,
    *,
    stimuli: Sequence[str] = STANDARD,
    rate_hz: float | None = None,
) -> Visit:
    """Samples at `rate_hz`, or without one the list of fixations that a tracker's software would export."""
    recording = Recording(geometry=GEOMETRY, nominal_rate_hz=rate_hz, simulated=True)
    offset_x, offset_y = np.multiply(person.offset_deg, SCREEN.px_per_deg)
    trials = []
    for name in stimuli:
        truth = search_trail(person, trail_stimulus(name, SCREEN.size_px), SCREEN, rng)
        if rate_hz:
            samples = render_samples(
                truth, SCREEN, rng, rate_hz, noise_deg=person.noise_deg, offset_deg=person.offset_deg
            )
            trials.append(Trial(participant, name, samples, recording=recording))
        else:
            true = truth.events.fixations
            listed = Events.listed(true.start_ms, true.duration_ms, true.x_px + offset_x, true.y_px + offset_y)
            trials.append(Trial(participant, name, events=listed, recording=recording))
    return Visit(participant, tuple(trials))


def _participants(
    n_cases: int, n_controls: int, seed: int, effect: float, stimuli: Sequence[str], rate_hz: float | None
) -> Iterator[Participant]:
    labels = np.random.default_rng(seed).permutation([True] * n_cases + [False] * n_controls).tolist()
    for number, is_case in enumerate(labels, 1):
        name, rng = f"SIM{seed}-{number:03}", np.random.default_rng([seed, number])
        person = draw_person(rng, is_case, effect)
        visit = simulate_visit(name, person, rng, stimuli=stimuli, rate_hz=rate_hz)
        yield Participant(name, is_case, (visit,), {"age": float(person.age), "sex": person.sex})


def simulate_cohort(
    n_cases: int = 28,
    n_controls: int = 12,
    seed: int = 0,
    effect: float = 1.0,
    stimuli: Sequence[str] = STANDARD,
    rate_hz: float | None = None,
) -> Cohort:
    """`effect` scales the difference between the groups; 0 gives a null cohort."""
    participants = tuple(_participants(n_cases, n_controls, seed, effect, stimuli, rate_hz))
    return Cohort(participants, trail_protocol(GEOMETRY, stimuli))


def write_cohort(
    folder: Path,
    n_cases: int = 28,
    n_controls: int = 12,
    seed: int = 0,
    effect: float = 1.0,
    stimuli: Sequence[str] = STANDARD,
    rate_hz: float | None = None,
    progress: Progress = no_progress,
) -> None:
    """The same cohort as a cohort folder, with one recording per person."""
    if folder.exists() and any(folder.iterdir()):
        raise CohortError(f"{folder} is not empty. Choose a new folder, so that simulated people mix with no others.")
    write_protocol(trail_protocol(GEOMETRY, stimuli), folder)
    sheet: list[Sequence[object]] = [("participant", "group", "age", "sex")]
    for done, each in enumerate(_participants(n_cases, n_controls, seed, effect, stimuli, rate_hz), 1):
        write_visit(each.visits[0], folder / "recordings")
        sheet.append((each.id, Groups().name(bool(each.is_case)), f"{each.details['age']:g}", each.details["sex"]))
        progress("Simulating", done, n_cases + n_controls)
    _write_rows(folder / "participants.csv", sheet)


def write_visit(visit: Visit, folder: Path) -> Path:
    """Samples as gzipped SMI text, fixations as a table."""
    folder.mkdir(parents=True, exist_ok=True)
    if visit.trials[0].samples is not None:
        path = folder / f"{visit.participant}.txt.gz"
        path.write_bytes(gzip.compress(smi_text(visit, SCREEN), compresslevel=4, mtime=0))
        return path
    rows = [
        (visit.participant, trial.stimulus, *row, "true")
        for trial in visit.trials
        if (listed := trial.events) is not None
        for row in np.column_stack([listed.start_ms, listed.duration_ms, listed.x_px, listed.y_px]).round(1).tolist()
    ]
    path = folder / f"{visit.participant}.csv"
    _write_rows(path, [("participant", "stimulus", "start_ms", "duration_ms", "x_px", "y_px", "simulated"), *rows])
    return path


def _write_rows(path: Path, rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)
