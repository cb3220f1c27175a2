"""A cohort with its visits measured, and one value of each measure for each person."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean

from ..measures import measure_visit
from ..readers import NO_STIMULUS
from ..records import (
    Cohort,
    Geometry,
    MeasuredTrial,
    MeasuredVisit,
    Participant,
    Progress,
    Verdict,
    age_of,
    no_progress,
    stimulus_key,
)

Measured = Mapping[str, tuple[MeasuredVisit, ...]]
"""Each participant's visits, by id. Labels play no part in them."""


def measure_cohort(cohort: Cohort, geometry: Geometry = Geometry(), progress: Progress = no_progress) -> Measured:
    measured = {}
    for done, person in enumerate(cohort.participants, 1):
        visits = (visit for visit in person.visits if visit.trials)
        measured[person.id] = tuple(measure_visit(visit, cohort.protocol, geometry=geometry) for visit in visits)
        progress("Measuring", done, len(cohort.participants))
    return measured


@dataclass(frozen=True)
class GroupSummary:
    """`verdicts` counts people by their best visit."""

    name: str
    size: int
    visits: int
    ages: tuple[float, ...]
    sexes: Mapping[str, int]
    verdicts: Mapping[Verdict, int]


@dataclass(frozen=True, eq=False)
class Study:
    """`names` gives what to call a participant whose id is a key of the store."""

    cohort: Cohort
    measured: Measured
    names: Mapping[str, str]

    def name(self, person: Participant) -> str:
        return self.names.get(person.id, person.id)

    def group(self, person: Participant) -> str:
        return "" if person.is_case is None else self.cohort.groups.name(person.is_case)

    def members(self, is_case: bool | None) -> list[Participant]:
        return [person for person in self.cohort.participants if person.is_case is is_case]

    @property
    def simulated(self) -> bool:
        return any(visit.simulated for person in self.cohort.participants for visit in person.visits)

    @cached_property
    def assumed(self) -> list[str]:
        """What nobody stated about the screen."""
        trials = (trial for visits in self.measured.values() for visit in visits for trial in visit.trials)
        return sorted({each for trial in trials for each in trial.screen.assumed})

    def best_visit(self, person: Participant) -> MeasuredVisit | None:
        return min(self.measured[person.id], key=lambda visit: list(Verdict).index(visit.quality.verdict), default=None)

    def usable_visits(self, person: Participant) -> list[MeasuredVisit]:
        return [visit for visit in self.measured[person.id] if visit.quality.usable]

    @cached_property
    def trials(self) -> dict[str, dict[str, list[MeasuredTrial]]]:
        """The usable trials of usable visits, by stimulus and then by participant."""
        names: dict[str, str] = {}
        found: dict[str, dict[str, list[MeasuredTrial]]] = defaultdict(lambda: defaultdict(list))
        for person in self.cohort.participants:
            for trial in (each for visit in self.usable_visits(person) for each in visit.usable):
                found[names.setdefault(stimulus_key(trial.stimulus.name), trial.stimulus.name)][person.id].append(trial)
        return {name: dict(trials) for name, trials in found.items() if name != NO_STIMULUS}

    def value(self, person: Participant, measure: str, stimulus: str | None = None) -> float:
        """The mean over the person's usable visits or, for one stimulus, trials. NaN if there is none."""
        holders = self.usable_visits(person) if stimulus is None else self.trials[stimulus].get(person.id, [])
        values = [holder.measures[measure] for holder in holders if math.isfinite(holder.measures[measure])]
        return fmean(values) if values else math.nan

    @cached_property
    def detail_columns(self) -> list[str]:
        """The label sheet's other columns."""
        return list(dict.fromkeys(name for person in self.cohort.participants for name in person.details))

    def summary(self, is_case: bool | None) -> GroupSummary:
        people = self.members(is_case)
        return GroupSummary(
            "No group" if is_case is None else self.cohort.groups.name(is_case),
            len(people),
            sum(len(person.visits) for person in people),
            tuple(age for age in map(age_or_nan, people) if math.isfinite(age)),
            Counter(str(person.details["sex"]).capitalize() for person in people if "sex" in person.details),
            Counter(visit.quality.verdict for visit in map(self.best_visit, people) if visit),
        )

    def _reasons(self, verdict: Verdict) -> dict[str, str]:
        best = ((person, self.best_visit(person)) for person in self.cohort.participants)
        return {
            self.name(person): " ".join(visit.quality.reasons[:2])
            for person, visit in best
            if visit and visit.quality.verdict == verdict
        }

    @cached_property
    def cautions(self) -> dict[str, str]:
        return self._reasons(Verdict.CAUTION)

    @cached_property
    def left_out(self) -> dict[str, str]:
        """The cohort's own exclusions, and the people who have no usable visit."""
        unusable = {name: f"No usable recording. {why}" for name, why in self._reasons(Verdict.RECORD_AGAIN).items()}
        return {**unusable, **self.cohort.left_out}


def age_or_nan(person: Participant) -> float:
    return age_of(person.details) or math.nan


def relabelled(cohort: Cohort, labels: Mapping[str, bool | None]) -> Cohort:
    people = tuple(replace(each, is_case=labels.get(each.id, each.is_case)) for each in cohort.participants)
    return replace(cohort, participants=people)
