"""Applying the corrections that a user accepted."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..records import BetterEye, Correction, EyeMapError, Offset, Samples, Trial, Trim, Visit


def corrected(visit: Visit, corrections: Iterable[Correction]) -> list[Trial]:
    trials = list(visit.trials)
    for correction in corrections:
        if not 0 <= correction.trial < len(trials):
            raise EyeMapError(
                f"A correction is for trial {correction.trial + 1}, but the visit has {len(trials)}. Undo it."
            )
        trial = trials[correction.trial]
        match correction:
            case Offset():
                trials[correction.trial] = _moved(trial, correction)
            case BetterEye():
                trials[correction.trial] = with_eye(trial, correction.eye)
            case Trim():
                trials[correction.trial] = _trimmed(trial, correction)
    return trials


def with_eye(trial: Trial, eye: str) -> Trial:
    if trial.samples is None or eye not in trial.samples.eyes:
        raise EyeMapError(f"{trial.stimulus} has no separate samples of the {eye} eye. Undo the choice of an eye.")
    x_px, y_px = trial.samples.eyes[eye]
    return replace(trial, samples=replace(trial.samples, x_px=x_px, y_px=y_px))


def _moved(trial: Trial, offset: Offset) -> Trial:
    right, down, samples, events = offset.right_px, offset.down_px, trial.samples, trial.events
    if not math.isfinite(right + down):
        raise EyeMapError(f"The offset for {trial.stimulus} is not a number of pixels. Undo it.")
    if samples is not None:
        eyes = {eye: (x + right, y + down) for eye, (x, y) in samples.eyes.items()}
        samples = Samples(samples.time_ms, samples.x_px + right, samples.y_px + down, eyes)
    if events is not None:
        events = replace(events, x_px=events.x_px + right, y_px=events.y_px + down)
    return replace(trial, samples=samples, events=events)


def _trimmed(trial: Trial, trim: Trim) -> Trial:
    samples, events, zero_ms = trial.samples, trial.events, trim.start_ms
    if not 0 <= trim.start_ms < trim.end_ms:
        raise EyeMapError(f"{trial.stimulus} cannot be trimmed to end before it starts. Choose a longer part.")
    if samples is not None:
        kept = slice(*samples.time_ms.searchsorted([trim.start_ms, trim.end_ms]))
        time_ms = samples.time_ms[kept]
        zero_ms = float(time_ms[0]) if len(time_ms) else zero_ms
        eyes = {eye: (x[kept], y[kept]) for eye, (x, y) in samples.eyes.items()}
        samples = Samples(time_ms - zero_ms, samples.x_px[kept], samples.y_px[kept], eyes)
    if events is not None:
        start_ms, end_ms = np.maximum(events.start_ms, zero_ms), np.minimum(events.end_ms, trim.end_ms)
        events = replace(events, start_ms=start_ms - zero_ms, duration_ms=end_ms - start_ms)[end_ms > start_ms]
    return replace(trial, samples=samples, events=events)
