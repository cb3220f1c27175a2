"""Measures of the recording rather than of the person. They are never predictors."""

import math

import numpy as np

from ..events import degrees
from ..events.runs import members
from .definition import ONE_FIXATION, SAMPLES, TARGETS, Need, Topic
from .gaze import Gaze, quantile
from .placement import outside_pct

QUALITY = Topic("Data quality", behaviour=False)

_PRECISION_FIXATIONS, _PRECISION_SAMPLES = 400, 1000
_CALIBRATION = Need(
    "a validation result in the file", lambda gaze: gaze.trial.recording.calibration_error_deg is not None
)
_ON_ITEMS = Need("gaze on most of the items that it passes", lambda gaze: math.isfinite(gaze.trail.offset_px[0]))


@QUALITY.measure("Data loss", "%", "more/less", SAMPLES, headline=True)
def data_loss_pct(gaze: Gaze) -> float:
    """The share of the expected samples that hold no gaze or were never written, blinks included. Gaps in a list of
    fixations are not loss."""
    expected = max(len(gaze.samples), round(gaze.duration_ms / gaze.samples.interval_ms))
    return 100 * (1 - gaze.valid_samples / expected)


@QUALITY.measure("Invalid samples", "%", "more/fewer", SAMPLES)
def invalid_samples_pct(gaze: Gaze) -> float:
    """The share of the samples in the file that hold no gaze."""
    return 100 * (1 - gaze.valid_samples / len(gaze.samples))


@QUALITY.measure("Effective rate", "Hz", "higher/lower", SAMPLES)
def effective_rate_hz(gaze: Gaze) -> float:
    """Samples with gaze, per second of the trial."""
    return 1000 * gaze.valid_samples / gaze.duration_ms


@QUALITY.measure("Precision", "°", "noisier/steadier", SAMPLES, ONE_FIXATION, headline=True)
def precision_deg(gaze: Gaze) -> float:
    """The root mean square of the distance between successive samples (RMS-S2S), never across a gap: the median over
    fixations. Smaller is better."""
    samples, fixations = gaze.samples, gaze.fixations[:: 1 + len(gaze.fixations) // _PRECISION_FIXATIONS]
    starts = samples.time_ms.searchsorted(fixations.start_ms)
    stops = samples.time_ms.searchsorted(fixations.end_ms - samples.interval_ms / 2) - 1
    stops = np.clip(stops, starts, starts + _PRECISION_SAMPLES)
    at, owner = members(starts, stops), np.repeat(np.arange(len(starts)), stops - starts)
    here, there = (degrees(samples.x_px[each], samples.y_px[each], gaze.screen) for each in (at, at + 1))
    squares = np.abs(there - here) ** 2
    paired = np.isfinite(squares) & (samples.time_ms[at + 1] - samples.time_ms[at] < 1.5 * samples.interval_ms + 1)
    pairs, sums = np.bincount(owner[paired]), np.bincount(owner[paired], squares[paired])
    return quantile(np.sqrt(sums[pairs > 0] / pairs[pairs > 0]))


@QUALITY.measure("Off screen", "%", "more/less")
def off_screen_pct(gaze: Gaze) -> float:
    """The share of gaze that lies outside the screen: of samples, or of fixations where there are none."""
    return outside_pct(*gaze.points_px, gaze.screen)


@QUALITY.measure("Calibration error", "°", "larger/smaller", _CALIBRATION)
def calibration_error_deg(gaze: Gaze) -> float:
    """The mean error at the tracker's own validation, as the file states it."""
    return gaze.trial.recording.calibration_error_deg or 0.0


@QUALITY.measure("Offset from the targets", "°", "larger/smaller", TARGETS, _ON_ITEMS)
def target_offset_deg(gaze: Gaze) -> float:
    """How far gaze lies from the items throughout the trial, in one direction. Offsets up to 3° are found."""
    (right_px, down_px), (across, down) = gaze.trail.offset_px, gaze.screen.px_per_deg
    return math.hypot(right_px / across, down_px / down)
