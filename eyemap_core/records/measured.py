"""Trials and visits once their events, quality and measures are known."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from .arrays import Floats, Ints
from .corrections import Correction
from .gaze import Events
from .protocol import Box, Stimulus
from .screen import Screen
from .trial import Trial, Visit

Detector = Literal["adaptive", "ivt", "idt", "vendor"]


@dataclass(frozen=True)
class DetectorSettings:
    """How samples become events. The adaptive detector takes its thresholds from the recording instead."""

    detector: Detector = "adaptive"
    velocity_deg_s: float = 20.0
    dispersion_deg: float = 1.0
    min_fixation_ms: float = 100.0


class Verdict(StrEnum):
    USABLE = "usable"
    CAUTION = "usable with caution"
    RECORD_AGAIN = "record again"


@dataclass(frozen=True)
class Quality:
    """`reasons` are plain sentences, worst first."""

    verdict: Verdict
    reasons: tuple[str, ...] = ()

    @property
    def usable(self) -> bool:
        return self.verdict != Verdict.RECORD_AGAIN


@dataclass(frozen=True, eq=False)
class Trail:
    """How gaze followed a trail.

    Per target, `reached_ms` is when it was reached in order, or NaN. Per fixation, `target` is the index of the item
    looked at, or -1, and `due` that of the target being sought, or the number of targets once the trail is done.
    `offset_px` is how far gaze lies from the items throughout, right and down; NaN with too little to tell.
    """

    reached_ms: Floats
    target: Ints
    due: Ints
    offset_px: tuple[float, float]
    completion_ms: float


@dataclass(frozen=True, eq=False)
class MeasuredTrial:
    """`measures` has every measure by key, NaN where `unavailable` gives the reason."""

    trial: Trial
    stimulus: Stimulus
    screen: Screen
    events: Events
    quality: Quality
    measures: Mapping[str, float]
    unavailable: Mapping[str, str] = field(default_factory=dict)
    duration_ms: float = 0.0
    trail: Trail | None = None

    @property
    def box(self) -> Box:
        """The part of the screen that the stimulus covers."""
        return self.stimulus.box_on(self.screen.size_px)

    def normalised(self, events: Events) -> tuple[Floats, Floats]:
        """Positions as fractions of the stimulus, from its top left; outside 0 to 1 is off it."""
        return self.box.fractions(events.x_px, events.y_px)


@dataclass(frozen=True, eq=False)
class MeasuredVisit:
    """`measures` sums up the usable trials, and adds those that compare two trials."""

    visit: Visit
    trials: tuple[MeasuredTrial, ...]
    quality: Quality
    settings: DetectorSettings
    measures: Mapping[str, float] = field(default_factory=dict)
    unavailable: Mapping[str, str] = field(default_factory=dict)
    corrections: tuple[Correction, ...] = ()

    @property
    def usable(self) -> tuple[MeasuredTrial, ...]:
        return tuple(trial for trial in self.trials if trial.quality.usable)
