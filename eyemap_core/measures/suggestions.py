"""Corrections that would rescue a recording which cannot be made again. None is applied unless the user accepts it."""

import math
from dataclasses import dataclass

from ..records import BetterEye, Correction, MeasuredTrial, MeasuredVisit, Offset, Trim
from .corrections import with_eye
from .gaze import Gaze
from .quality import data_loss_pct, precision_deg

_MIN_OFFSET_DEG = 0.5
_QUIET_DEG, _QUIETER_SHARE, _MORE_LOSS_PCT = 0.1, 0.7, 5
_MIN_IDLE_MS, _AFTER_TRAIL_MS = 3000, 1000


@dataclass(frozen=True)
class Suggestion:
    correction: Correction
    reason: str


def suggest_corrections(measured: MeasuredVisit) -> list[Suggestion]:
    """At most one of each kind per trial, and none of a kind that the trial already has."""
    made = {(correction.trial, correction.kind) for correction in measured.corrections}
    offers = (offer(index, trial) for index, trial in enumerate(measured.trials) for offer in (_eye, _offset, _trim))
    return [each for each in offers if each and (each.correction.trial, each.correction.kind) not in made]


def _offset(index: int, trial: MeasuredTrial) -> Suggestion | None:
    offset_deg = trial.measures["target_offset_deg"]
    if trial.trail is None or not offset_deg >= _MIN_OFFSET_DEG:
        return None
    right_px, down_px = (round(-each, 1) for each in trial.trail.offset_px)
    return Suggestion(Offset(index, right_px, down_px), f"Gaze lies {offset_deg:.1f}° beside the targets throughout.")


def _eye(index: int, trial: MeasuredTrial) -> Suggestion | None:
    """An eye that is noisy, or comes and goes, shakes the mean of both."""
    both_deg = trial.measures["precision_deg"]
    if trial.trial.samples is None or not both_deg > _QUIET_DEG:
        return None
    better = []
    for eye in trial.trial.samples.eyes:
        alone = Gaze(with_eye(trial.trial, eye), trial.stimulus, trial.screen, trial.events)
        noise_deg, more_loss_pct = precision_deg(alone), data_loss_pct(alone) - trial.measures["data_loss_pct"]
        if noise_deg < _QUIETER_SHARE * both_deg and more_loss_pct < _MORE_LOSS_PCT:
            better.append((noise_deg, eye))
    if not better:
        return None
    noise_deg, eye = min(better)
    reason = f"The {eye} eye alone is steadier: {noise_deg:.2f}° of noise, against {both_deg:.2f}° for both."
    return Suggestion(BetterEye(index, eye), reason)


def _trim(index: int, trial: MeasuredTrial) -> Suggestion | None:
    fixations = trial.events.fixations
    # A trail goes on whether or not the eyes are seen, so only what follows its end can be spared.
    if trial.trail:
        start_ms, end_ms, idle = 0.0, trial.trail.completion_ms + _AFTER_TRAIL_MS, "after the trail is done"
    elif trial.trial.samples and len(fixations):
        start_ms, end_ms, idle = max(fixations.start_ms[0], 0), fixations.end_ms[-1], "without gaze at its start or end"
    else:
        return None
    idle_ms = trial.duration_ms - (end_ms - start_ms)
    if not idle_ms >= _MIN_IDLE_MS:
        return None
    trim = Trim(index, math.floor(start_ms), math.ceil(end_ms))
    return Suggestion(trim, f"The recording runs for {idle_ms / 1000:.0f} s {idle}.")
