"""Kappa against the two coders of the Lund2013 recordings, as recorded and degraded.

python -m benchmarks.validation.coders FOLDER [DETECTOR]

FOLDER has a CSV for each recording: a header, then time in ms, x and y in pixels, and each coder's label.
"""

import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

from eyemap_core.events import detect_events
from eyemap_core.records import Bools, DetectorSettings, Floats, Ints, Kind, Samples, Screen, Trial

SCREEN = Screen(1024, 768, 380, 300, 670)
CODES = {Kind.FIXATION: 1, Kind.SACCADE: 2, Kind.BLINK: 5}
GAZE = slice(1, 3)
Change = Callable[[Floats, np.random.Generator], Floats]


def load(path: Path) -> Floats:
    rows = np.loadtxt(path, delimiter=",", skiprows=1)
    rows[(rows[:, GAZE] == 0).all(axis=1), GAZE] = np.nan
    return rows


def thinned(rate_hz: float) -> Change:
    def change(rows: Floats, rng: np.random.Generator) -> Floats:
        time_ms = rows[:, 0]
        if 1000 / np.median(np.diff(time_ms)) <= 1.01 * rate_hz:
            return rows
        return rows[np.unique(np.abs(time_ms - np.arange(0, time_ms[-1], 1000 / rate_hz)[:, None]).argmin(1))]

    return change


def noisy(deviation_deg: Callable[[Floats], Floats | float]) -> Change:
    def change(rows: Floats, rng: np.random.Generator) -> Floats:
        noise_deg = rng.normal(size=(len(rows), 2)) * np.reshape(deviation_deg(rows[:, 0]), (-1, 1))
        rows[:, GAZE] += noise_deg * SCREEN.px_per_deg
        return rows

    return change


def interrupted(shortest_ms: float, shift_deg: Callable[[np.random.Generator], Floats]) -> Change:
    """Twenty times in a recording of ten seconds."""

    def change(rows: Floats, rng: np.random.Generator) -> Floats:
        for start_ms in rng.uniform(0, rows[-1, 0], 20):
            during = (rows[:, 0] >= start_ms) & (rows[:, 0] < start_ms + rng.uniform(shortest_ms, 30))
            rows[during, GAZE] += shift_deg(rng) * SCREEN.px_per_deg
        return rows

    return change


CHANGES: dict[str, Change] = {
    "as recorded": lambda rows, rng: rows,
    **{f"{rate_hz} Hz": thinned(rate_hz) for rate_hz in (250, 60, 30)},
    "noise 0.05°": noisy(lambda time_ms: 0.05),
    "noise 0.15°": noisy(lambda time_ms: 0.15),
    "rising noise": noisy(lambda time_ms: 0.2 * time_ms / time_ms[-1]),
    "noise bursts": noisy(lambda time_ms: 0.3 * (time_ms % 1500 > 1300)),
    "dropouts": interrupted(2, lambda rng: np.full(2, np.nan)),
    "jumps": interrupted(4, lambda rng: rng.normal(0, 1, 2)),
}


def labels(rows: Floats, settings: DetectorSettings) -> Ints:
    time_ms = rows[:, 0] - rows[0, 0]
    events = detect_events(Trial("", "", Samples(time_ms, *rows[:, GAZE].T)), SCREEN, settings)
    middles_ms, found = time_ms + np.median(np.diff(time_ms)) / 2, np.zeros(len(rows), int)
    for kind, start, stop in zip(events.kind, *middles_ms.searchsorted([events.start_ms, events.end_ms]), strict=True):
        found[start:stop] = CODES.get(kind, 0)
    return found


def kappa(one: Bools, other: Bools) -> float:
    chance = one.mean() * other.mean() + (1 - one.mean()) * (1 - other.mean())
    return ((one == other).mean() - chance) / (1 - chance)


def main(folder: str, detector: str = "adaptive") -> None:
    print(f"{'':14}fixation, saccade, blink")
    for name, change in CHANGES.items():
        paths = enumerate(sorted(Path(folder).glob("*.csv")))
        recordings = [change(load(path), np.random.default_rng(seed)) for seed, path in paths]
        found = np.concatenate([labels(rows, DetectorSettings(detector)) for rows in recordings])
        coders = np.concatenate(recordings)[:, 3:].T
        kappas = (np.mean([kappa(found == code, coder == code) for coder in coders]) for code in CODES.values())
        print(f"{name:13}", *(f"{each:.3f}" for each in kappas))


if __name__ == "__main__":
    main(*sys.argv[1:])
