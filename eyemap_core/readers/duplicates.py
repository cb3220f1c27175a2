"""One recording given twice: as two copies, or once as samples and once as the vendor's events."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..records import Events, Samples, Trial, stimulus_key
from .trials import shifted

_SAME_PLACE_PX = 30
_FIXATIONS_TO_COMPARE = 3
_MOST_TRIED = 20


def without_duplicates(files: Sequence[Sequence[Trial]]) -> list[Trial]:
    """Each trial once. Events from another file are joined to the same person's samples that they came from."""
    if len(files) == 1:
        return list(files[0])
    first_in: dict[tuple[str, int], int] = {}
    trials = [
        trial
        for file, own in enumerate(files)
        for trial in own
        if first_in.setdefault((trial.participant, _digest(trial)), file) == file
    ]
    sampled = defaultdict(list)
    for place, trial in enumerate(trials):
        if trial.samples:
            sampled[trial.participant].append(place)
    joined = set()
    for place, trial in enumerate(trials):
        name = stimulus_key(trial.stimulus)
        others = [] if trial.samples else sampled[trial.participant]
        for other in sorted(others, key=lambda at: stimulus_key(trials[at].stimulus) != name)[:_MOST_TRIED]:
            if events := _aligned(trial.events, trials[other].samples):
                trials[other] = replace(trials[other], events=events)
                joined.add(place)
                break
    return [trial for place, trial in enumerate(trials) if place not in joined]


def _digest(trial: Trial) -> int:
    """Equal for trials with the same gaze, to a pixel, as after saving from a spreadsheet."""
    gaze = trial.samples or trial.events
    assert gaze is not None
    step = len(gaze) // 2000 + 1
    return hash((len(gaze), np.nan_to_num(np.round([gaze.x_px[::step], gaze.y_px[::step]])).tobytes()))


def _aligned(events: Events | None, samples: Samples | None) -> Events | None:
    """The events on the samples' clock, if the samples were where the fixations say.

    An event file's clock starts at its first event, which can come a little after the first sample.
    """
    if not (events and samples and len(events.fixations) >= _FIXATIONS_TO_COMPARE):
        return None
    fixations = events.fixations[:50]
    delays_ms = np.arange(0, min(5000, max(samples.time_ms[-1] - events.end_ms.max(), 0) + 20), 4)
    moments = fixations.start_ms + fixations.duration_ms * np.array([[0.05], [0.5], [0.9]])
    at = np.searchsorted(samples.time_ms, delays_ms[:, None, None] + moments).clip(max=len(samples) - 1)
    near = np.hypot(samples.x_px[at] - fixations.x_px, samples.y_px[at] - fixations.y_px) < _SAME_PLACE_PX
    shares = near.mean(axis=(1, 2))
    best = np.flatnonzero(shares >= shares.max() - 0.02)
    return shifted(events, 0 if best[0] == 0 else -float(np.median(delays_ms[best]))) if shares.max() > 0.6 else None
