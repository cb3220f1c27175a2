"""From a trial to its events."""

import cv2
import numpy as np

from ..records import DetectorSettings, Events, Kind, ReadError, Screen, Trial
from .runs import reduced
from .trace import degrees


def detect_events(trial: Trial, screen: Screen, settings: DetectorSettings = DetectorSettings()) -> Events:
    """The trial's events. Without samples they are the file's own, whatever the detector."""
    samples = trial.samples
    if trial.events is not None and (samples is None or settings.detector == "vendor"):
        return trial.events
    if settings.detector == "vendor":
        raise ReadError(f"{trial.recording.name} holds no events from the tracker. Choose another detector.")
    if samples is None or not samples.interval_ms > 0:
        return Events.listed([], [], [], [])
    x, y = degrees(samples.x_px, samples.y_px, screen)
    half = max(1, round(6 / samples.interval_ms))
    taps = np.arange(-half, half + 1.0)
    taps *= samples.rate_hz / (taps @ taps)
    speed = np.hypot(*(cv2.filter2D(each[None], -1, taps[None])[0] for each in (x, y)))
    labels = np.where(np.isnan(speed), Kind.LOSS, speed > max(30, 4 * np.nanmedian(speed))).astype(np.uint8)
    starts = np.flatnonzero(np.diff(labels, prepend=9))
    stops = np.append(starts[1:], len(labels))
    centre = (reduced(np.add, each, starts, stops) / (stops - starts) for each in (samples.x_px, samples.y_px))
    return Events.listed(samples.time_ms[starts], (stops - starts) * samples.interval_ms, *centre, labels[starts])
