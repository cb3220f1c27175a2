"""The user's own choice of which trial showed which stimulus."""

from collections.abc import Sequence
from dataclasses import replace

from ..records import EyeMapError, Visit


def assigned(visit: Visit, stimuli: Sequence[str | None]) -> Visit:
    """The visit with each trial on the stimulus given for it, less the trials that are given None."""
    trials = tuple(replace(trial, stimulus=name) for trial, name in zip(visit.trials, stimuli, strict=True) if name)
    if not trials:
        raise EyeMapError("Every trial is ignored. Keep at least one.")
    return replace(visit, trials=trials)
