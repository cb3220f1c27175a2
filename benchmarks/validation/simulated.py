"""Fixation counts and completion times against the truth of simulated trials.

python -m benchmarks.validation.simulated TRIALS [SEED]
"""

import sys
from itertools import product

import numpy as np

from eyemap_core.cohorts.simulator import GEOMETRY, SCREEN, draw_person, render_samples, search_trail
from eyemap_core.measures import measure_visit
from eyemap_core.records import Trial, Visit
from eyemap_core.stimuli import STANDARD, trail_stimulus


def one_trial(number: int, rate_hz: float, offset_deg: float, loss: float, rng: np.random.Generator) -> list[bool]:
    person, name, angle = draw_person(rng, number % 2 == 1), STANDARD[number % 3], rng.uniform(0, 2 * np.pi)
    truth = search_trail(person, trail_stimulus(name, SCREEN.size_px), SCREEN, rng)
    offset = offset_deg * np.cos(angle), offset_deg * np.sin(angle)
    samples = render_samples(truth, SCREEN, rng, rate_hz, noise_deg=person.noise_deg, loss=loss, offset_deg=offset)
    (trial,) = measure_visit(Visit("", (Trial("", name, samples),)), geometry=GEOMETRY).trials
    true, completions_ms = truth.events.fixations, np.array([trial.trail.completion_ms, truth.completion_ms])
    places = np.abs(true.start_ms - completions_ms[:, None]).argmin(axis=1)
    return [
        abs(len(trial.events.fixations) / len(true) - 1) <= 0.05,
        np.isfinite(completions_ms).all() and np.ptp(places) <= 1,
        np.ptp(completions_ms) <= np.median(true.duration_ms),
    ]


def main(trials: int, seed: int = 0) -> None:
    print("count within 5%, completion at most one fixation away, and within one median duration")
    for (offset_deg, loss), rate_hz in product(((0, 0), (0.7, 0.1)), (60, 250, 500, 1250)):
        rng = np.random.default_rng(seed)
        shares = np.mean([one_trial(number, rate_hz, offset_deg, loss, rng) for number in range(trials)], axis=0)
        print(f"{rate_hz:4} Hz, {offset_deg:.1f}°, {loss:3.0%} lost:", *(f"{share:.1%}" for share in shares))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
