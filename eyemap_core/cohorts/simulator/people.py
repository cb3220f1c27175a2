"""Simulated people: stable personal habits, with groups that overlap."""

from dataclasses import dataclass

import numpy as np

# How far the cases lie from the controls, in standard deviations between people. Published group differences run
# from none to about one; together these allow an AUC of about 0.85.
_SHIFTS = {"slow": 0.7, "unguided": 0.8, "undershooting": 0.8, "returning": 0.6, "jerky": 0.4}


@dataclass(frozen=True)
class Person:
    age: int
    sex: str
    fixation_ms: float
    guidance: float
    """How likely the next target is noticed from the corner of the eye, when it is near."""
    return_weight: float
    """How attractive a finished target is, against 1 for an unfinished one."""
    gain: float
    """The share of the way that a saccade covers."""
    heading_rad: float
    """The direction in which the person likes to search."""
    max_velocity_deg_s: float
    blinks_per_min: float
    jerks_per_min: float
    noise_deg: float
    offset_deg: tuple[float, float]


def draw_person(rng: np.random.Generator, is_case: bool, effect: float = 1.0) -> Person:
    """`effect` scales the difference between the groups; 0 removes it. Age slows everyone alike."""
    age = int(np.clip(rng.normal(60, 8), 40, 85))
    z = {trait: rng.normal(effect * shift * is_case) for trait, shift in _SHIFTS.items()}
    offset_x, offset_y = rng.normal(0, 0.15, 2)
    return Person(
        age=age,
        sex="F" if rng.random() < 0.5 else "M",
        fixation_ms=220 * np.exp(0.11 * z["slow"] + 0.002 * (age - 60)),
        guidance=min(0.95, 0.5 * np.exp(-0.35 * z["unguided"] - 0.015 * (age - 60))),
        return_weight=0.25 * np.exp(0.5 * z["returning"]),
        gain=min(1.0, 0.94 - 0.035 * z["undershooting"]),
        heading_rad=rng.uniform(-np.pi, np.pi),
        max_velocity_deg_s=rng.uniform(450, 600),
        blinks_per_min=10 * rng.lognormal(0, 0.5),
        jerks_per_min=3 * np.exp(0.6 * z["jerky"]),
        noise_deg=0.02 * rng.lognormal(0, 0.3),
        offset_deg=(offset_x, offset_y),
    )
