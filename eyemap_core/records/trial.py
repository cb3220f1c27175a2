"""Trials, and the visits, participants and cohorts that group them."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from .gaze import Events, Samples
from .pictures import Pictures
from .protocol import Protocol
from .screen import Geometry

_OLDEST = 120


@dataclass(frozen=True)
class Recording:
    """What a file says about itself. Unless `timed`, it gave no start times, and its fixations are laid end to end."""

    name: str = ""
    format: str = ""
    tracker: str = ""
    geometry: Geometry = field(default_factory=Geometry)
    nominal_rate_hz: float | None = None
    calibration_error_deg: float | None = None
    date: dt.date | None = None
    simulated: bool = False
    timed: bool = True


@dataclass(frozen=True, eq=False)
class Trial:
    """One showing of one stimulus. It has samples, the file's own events, or both, on one clock."""

    participant: str
    stimulus: str
    samples: Samples | None = None
    events: Events | None = None
    recording: Recording = field(default_factory=Recording)


def marks_of(trials: Sequence[Trial]) -> list[str]:
    """The fields of `Recording` that a table of these trials needs as columns, to be read back as they are."""
    usual = Recording()
    marks = ("simulated", "timed")
    return [mark for mark in marks if any(getattr(each.recording, mark) != getattr(usual, mark) for each in trials)]


@dataclass(frozen=True, eq=False)
class Visit:
    participant: str
    trials: tuple[Trial, ...]
    name: str = ""
    date: dt.date | None = None
    medication: str = ""
    pictures: tuple[Pictures, ...] = ()

    @property
    def contents(self) -> tuple[Trial | Pictures, ...]:
        """Its trials, whether as gaze or as rendered pictures."""
        return self.pictures or self.trials

    @property
    def simulated(self) -> bool:
        return bool(self.trials) and all(trial.recording.simulated for trial in self.trials)


@dataclass(frozen=True, eq=False)
class Participant:
    """`is_case` is None without a label. `details` holds the label sheet's other columns: age, sex, site and so on."""

    id: str
    is_case: bool | None
    visits: tuple[Visit, ...]
    details: Mapping[str, str | float] = field(default_factory=dict)


def age_of(details: Mapping[str, str | float]) -> float | None:
    """The age in a label sheet's row, unless it is absent or a code for "unknown" such as 999."""
    try:
        age = float(details.get("age", ""))
    except ValueError:
        return None
    return age if 0 < age <= _OLDEST else None


@dataclass(frozen=True)
class Groups:
    control: str = "HC"
    case: str = "PD"

    def name(self, is_case: bool) -> str:
        return self.case if is_case else self.control


@dataclass(frozen=True, eq=False)
class Cohort:
    """`left_out` gives, for each participant id or file name that could not be used, the reason."""

    participants: tuple[Participant, ...]
    protocol: Protocol = field(default_factory=Protocol)
    groups: Groups = field(default_factory=Groups)
    left_out: Mapping[str, str] = field(default_factory=dict)
