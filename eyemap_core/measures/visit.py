"""The one path from a visit's trials to events, measures and verdicts."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from ..events import detect_events
from ..readers import NO_STIMULUS
from ..records import (
    Correction,
    DetectorSettings,
    Geometry,
    MeasuredTrial,
    MeasuredVisit,
    Protocol,
    Screen,
    Trial,
    Visit,
    resolve_screen,
)
from ..stimuli import stimulus_for, stimulus_title
from .catalogue import MEASURES, evaluate
from .corrections import corrected
from .definition import TARGETS
from .gaze import Gaze
from .trail import is_part_a, is_part_b
from .verdict import Finding, findings, trial_quality, visit_quality


def measure_visit(
    visit: Visit,
    protocol: Protocol = Protocol(),
    *,
    geometry: Geometry = Geometry(),
    settings: DetectorSettings = DetectorSettings(),
    corrections: Sequence[Correction] = (),
) -> MeasuredVisit:
    """Every trial, in order, with its events, measures and verdict. `geometry` outranks the file's and protocol's."""
    screen_for = cache(lambda in_file: resolve_screen(geometry, in_file, protocol.geometry))
    gazes = [
        _gaze(trial, protocol, screen_for(trial.recording.geometry), settings)
        for trial in corrected(visit, corrections)
    ]
    results = [_measure(gaze) for gaze in gazes]
    for index, gaze in enumerate(gazes):
        if is_part_b(gaze.stimulus.targets):
            results[index] = _measure(replace(gaze, part_a_ms=_part_a_ms(gaze, [trial for trial, _ in results])))
    task = _of_the_task(results, protocol)
    quality = visit_quality(
        [(stimulus_title(trial.stimulus.name), len(trial.events.fixations), found) for trial, found in task],
        trails={stimulus_title(trial.stimulus.name) for trial, _ in task if trial.stimulus.targets},
    )
    measures, unavailable = _summed_up([trial for trial, _ in task if trial.quality.usable])
    trials = tuple(trial for trial, _ in results)
    return MeasuredVisit(visit, trials, quality, settings, measures, unavailable, tuple(corrections))


def _gaze(trial: Trial, protocol: Protocol, screen: Screen, settings: DetectorSettings) -> Gaze:
    stimulus = stimulus_for(trial.stimulus, protocol, screen.size_px)
    return Gaze(trial, stimulus, screen, detect_events(trial, screen, settings))


_Result = tuple[MeasuredTrial, list[Finding]]


def _measure(gaze: Gaze) -> _Result:
    measures, unavailable = evaluate(gaze)
    found = list(findings(gaze, measures))
    quality, trail = trial_quality(found), gaze.trail if TARGETS.met(gaze) else None
    given = gaze.trial, gaze.stimulus, gaze.screen, gaze.events
    return MeasuredTrial(*given, quality, measures, unavailable, gaze.duration_ms, trail), found


def _part_a_ms(part_b: Gaze, trials: Sequence[MeasuredTrial]) -> float:
    """The completion time of the first usable trail of as many numbers."""
    for trial in trials:
        targets = trial.stimulus.targets
        if trial.trail and trial.quality.usable and is_part_a(targets) and len(targets) == len(part_b.stimulus.targets):
            return trial.trail.completion_ms if trial.trial.recording.timed else math.nan
    return math.nan


def _of_the_task(results: list[_Result], protocol: Protocol) -> list[_Result]:
    """Instructions, practice and the pauses between stimuli say nothing about a visit that has anything else."""
    known = [result for result in results if result[0].trail or protocol.find(result[0].stimulus.name)]
    return known or [result for result in results if result[0].stimulus.name != NO_STIMULUS] or results


def _summed_up(trials: Sequence[MeasuredTrial]) -> tuple[dict[str, float], dict[str, str]]:
    """Each measure's mean over the trials that have it."""
    measures, unavailable = dict.fromkeys(MEASURES, math.nan), {}
    for key in MEASURES:
        values = [trial.measures[key] for trial in trials if key not in trial.unavailable]
        if values:
            measures[key] = sum(values) / len(values)
        else:
            unavailable[key] = trials[0].unavailable[key] if trials else "Needs a usable trial."
    return measures, unavailable
