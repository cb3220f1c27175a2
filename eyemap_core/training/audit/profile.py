"""What the audit and the baselines know about one person: everything except the pattern of their gaze."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...measures import MEASURES
from ...records import MeasuredTrial, MeasuredVisit, Participant, Verdict, age_of
from ...scoring.evaluation import Person
from .duplicates import fixation_runs

MOST_NAMED = 12
USUAL_RATES_HZ = np.array([30, 50, 60, 90, 100, 120, 150, 200, 250, 300, 500, 600, 1000, 1250, 2000])


@dataclass(frozen=True, eq=False)
class Profile:
    """`sources` are the circumstances of recording, by name. People who share a mark share a recording."""

    id: str
    is_case: bool
    details: Mapping[str, str | float] = field(default_factory=dict)
    sources: Mapping[str, str | float] = field(default_factory=dict)
    marks: frozenset[int | str] = frozenset()
    viewing_s: float = math.nan
    quality: Mapping[str, float] = field(default_factory=dict)

    @cached_property
    def person(self) -> Person:
        sex, site = (_word(self.details.get(name, "")) for name in ("sex", "site"))
        sex = {"f": "female", "m": "male"}.get(sex, sex)
        return Person(id=self.id, is_case=self.is_case, age=age_of(self.details), sex=sex, site=site)


def profile_of(participant: Participant, visits: Sequence[MeasuredVisit]) -> Profile:
    trials = [trial for visit in visits for trial in visit.trials]
    circumstances = {"tracker": _tracker, "sampling rate": _rate, "kind of export": _export}
    verdicts = [trial.quality.verdict for trial in trials]
    return Profile(
        participant.id,
        bool(participant.is_case),
        participant.details,
        {name: " and ".join(sorted({tell(each) for each in trials})) for name, tell in circumstances.items()},
        frozenset(mark for trial in trials for mark in fixation_runs(trial.events.fixations)),
        viewing_s=float(np.nansum([trial.measures["viewing_time_s"] for trial in trials])) / len(visits),
        quality={key: _mean(visits, key) for key, measure in MEASURES.items() if not measure.behaviour}
        | {"usable share": verdicts.count(Verdict.USABLE) / len(trials)},
    )


def _word(value: str | float) -> str:
    """A label sheet's cell, whatever its letter case and padding."""
    if isinstance(value, str):
        return " ".join(value.casefold().split())
    return f"{value:g}" if math.isfinite(value) else ""


def _mean(visits: Sequence[MeasuredVisit], key: str) -> float:
    known = [visit.measures[key] for visit in visits if math.isfinite(visit.measures.get(key, math.nan))]
    return sum(known) / len(known) if known else math.nan


def _tracker(measured: MeasuredTrial) -> str:
    return measured.trial.recording.tracker


def _measured_rate_hz(measured: MeasuredTrial) -> float:
    """Lost samples included; NaN for a list of fixations."""
    kept = 1 - measured.measures["data_loss_pct"] / 100
    return measured.measures["effective_rate_hz"] / kept if kept > 0 else math.nan


def _rate(measured: MeasuredTrial) -> str:
    """The stated rate, else the usual one nearest to the measured rate, which differs a little in every file."""
    rate_hz = measured.trial.recording.nominal_rate_hz or _measured_rate_hz(measured)
    return f"{USUAL_RATES_HZ[np.abs(np.log(USUAL_RATES_HZ / rate_hz)).argmin()]} Hz" if rate_hz > 0 else ""


def _export(measured: MeasuredTrial) -> str:
    content = "samples" if _measured_rate_hz(measured) > 0 else "fixations"
    return f"{'simulated ' * measured.trial.recording.simulated}{measured.trial.recording.format} {content}".strip()
