"""Measures of how the eyes themselves move, which need more than a list of fixations."""

import numpy as np

from ..events import FAST_HZ, is_fast
from ..events.runs import runs
from ..records import Events, Kind
from .definition import SAMPLES, THREE_FIXATIONS, TIMED, Need, Topic
from .gaze import Gaze, quantile

OCULOMOTOR = Topic("Saccades and blinks")

_CONSTANTS_DEG = np.geomspace(0.5, 30, 120)


def _rate_hz(gaze: Gaze) -> float:
    return gaze.samples.rate_hz if SAMPLES.met(gaze) else gaze.trial.recording.nominal_rate_hz or np.nan


def _timed(gaze: Gaze, least_deg: float = 0) -> Events:
    return gaze.saccades[(gaze.saccades.peak_velocity_deg_s > 0) & (gaze.saccades.amplitude_deg >= least_deg)]


def _has_blinks(gaze: Gaze) -> bool:
    return gaze.events is not gaze.trial.events or bool((gaze.events.kind == Kind.BLINK.value).any())


_SACCADES = Need("saccades, found in raw samples or listed with their size", lambda gaze: len(gaze.saccades) > 0)
_FAST = Need(f"a recording at {FAST_HZ} Hz or more", lambda gaze: is_fast(_rate_hz(gaze)))
_PEAKS = Need("saccades with a known peak velocity", lambda gaze: len(_timed(gaze)) > 0)
_RANGE = Need(
    "ten saccades of 1° or more, three of them of 8° or more",
    lambda gaze: len(_timed(gaze, 1)) >= 10 and len(_timed(gaze, 8)) >= 3,
)
_BLINKS = Need("raw samples, or a list that includes blinks", _has_blinks)


def _main_sequence(gaze: Gaze) -> tuple[float, float]:
    """Vmax and C, fitted to log velocity, whose scatter is the same at every amplitude. NaN if it never levels off."""
    saccades = _timed(gaze, 1)
    shapes = -np.expm1(-saccades.amplitude_deg / _CONSTANTS_DEG[:, None])
    log_ceilings = np.log(saccades.peak_velocity_deg_s / shapes)
    best = int(log_ceilings.var(1).argmin())
    if best in (0, len(_CONSTANTS_DEG) - 1):
        return np.nan, np.nan
    return float(np.exp(log_ceilings[best].mean())), float(_CONSTANTS_DEG[best])


@OCULOMOTOR.measure("Saccade amplitude", "°", "larger/smaller", _SACCADES, headline=True)
def saccade_amplitude_deg(gaze: Gaze) -> float:
    """The median angle from a saccade's start to its end."""
    return quantile(gaze.saccades.amplitude_deg)


@OCULOMOTOR.measure("Peak velocity", "°/s", "faster/slower", _FAST, _PEAKS, headline=True)
def peak_velocity_deg_s(gaze: Gaze) -> float:
    """The median of the saccades' highest velocities, measured over 12 ms. Larger saccades are faster."""
    return quantile(_timed(gaze).peak_velocity_deg_s)


@OCULOMOTOR.measure("Main sequence: top velocity", "°/s", "faster/slower", _FAST, _RANGE)
def main_sequence_vmax_deg_s(gaze: Gaze) -> float:
    """The peak velocity that very large saccades approach: Vmax in V = Vmax · (1 − exp(−amplitude / C))."""
    return _main_sequence(gaze)[0]


@OCULOMOTOR.measure("Main sequence: constant", "°", "larger/smaller", _FAST, _RANGE)
def main_sequence_constant_deg(gaze: Gaze) -> float:
    """The amplitude at which saccades reach 63% of their top velocity: C in V = Vmax · (1 − exp(−amplitude / C))."""
    return _main_sequence(gaze)[1]


@OCULOMOTOR.measure("Square-wave jerks", "per min", "more/fewer", _FAST, THREE_FIXATIONS, TIMED)
def square_wave_jerks_per_min(gaze: Gaze) -> float:
    """Horizontal steps of 0.5° to 5° that are undone, to within a third, 50 to 400 ms later. Searching also produces
    such pairs, so norms from steady fixation do not apply."""
    steps, lengths, fixations = gaze.steps_deg, gaze.lengths_deg, gaze.fixations
    direct = fixations.start_ms[1:] - fixations.end_ms[:-1] < 100
    small = direct & (lengths >= 0.5) & (lengths <= 5) & (np.abs(steps.real) > 2 * np.abs(steps.imag))
    away_ms = fixations.duration_ms[1:-1]
    undone = np.abs(steps[:-1] + steps[1:]) < lengths[:-1] / 3
    # The step back of one jerk is not also the step away of the next.
    starts, stops = runs(small[:-1] & small[1:] & undone & (away_ms >= 50) & (away_ms <= 400))
    return gaze.per_minute(((stops - starts + 1) // 2).sum())


@OCULOMOTOR.measure("Blink rate", "per min", "higher/lower", _BLINKS, TIMED, headline=True)
def blink_rate_per_min(gaze: Gaze) -> float:
    """Blinks per minute of tracked time. A blink is a gap of 75 to 500 ms, or a shorter one in which the lid is seen
    to move."""
    return gaze.per_minute(len(gaze.events.of(Kind.BLINK)))
