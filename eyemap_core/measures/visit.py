"""The one path from a visit's trials to events, measures and verdicts."""

from collections.abc import Sequence

import numpy as np

from ..events import detect_events
from ..records import *
from ..stimuli import stimulus_for
from .catalogue import MEASURES, evaluate
from .gaze import Gaze, mean


def measure_visit(
    visit: Visit,
    protocol: Protocol = Protocol(),
    *,
    geometry: Geometry = Geometry(),
    settings: DetectorSettings = DetectorSettings(),
    corrections: Sequence[Correction] = (),
) -> MeasuredVisit:
    trials = []
    for trial in visit.trials:
        screen = resolve_screen(geometry, trial.recording.geometry, protocol.geometry)
        stimulus = stimulus_for(trial.stimulus, protocol, screen.size_px)
        gaze = Gaze(trial, stimulus, screen, detect_events(trial, screen, settings))
        trail = gaze.trail if stimulus.targets else None
        quality = Quality(Verdict.USABLE if len(gaze.fixations) else Verdict.RECORD_AGAIN)
        trials.append(
            MeasuredTrial(trial, stimulus, screen, gaze.events, quality, *evaluate(gaze), gaze.duration_ms, trail)
        )
    measures = {key: mean(np.array([t.measures[key] for t in trials if key not in t.unavailable])) for key in MEASURES}
    return MeasuredVisit(visit, tuple(trials), Quality(Verdict.USABLE), settings, measures, {}, tuple(corrections))
