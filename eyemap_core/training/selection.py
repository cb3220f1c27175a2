"""Which people, stimuli and measures of a cohort a model can learn from."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..measures import MEASURES
from ..measures.batch import Digested, measure_all
from ..readers import NO_STIMULUS
from ..records import (
    Bools,
    Cohort,
    CohortError,
    DetectorSettings,
    Geometry,
    Ints,
    MeasuredTrial,
    MeasuredVisit,
    Participant,
    Progress,
    Protocol,
    first_few,
    stimulus_key,
)
from ..records.cache import Cache
from ..scoring.scope import KnownStimulus, Scope
from ..stimuli import LAYOUTS
from ..views import AnyTrial, stimulus_name

_FEWEST_VIEWERS = 5
_LEAST_MEASURED_SHARE = 0.9


@dataclass(frozen=True, eq=False)
class Member:
    """A person without their raw samples. `marks` has the fingerprints of each visit's trials.

    Once chosen for training, they have the `trials` to learn from, and those trials' `fingerprints`.
    """

    participant: Participant
    visits: tuple[MeasuredVisit, ...]
    marks: tuple[tuple[str, ...], ...]
    trials: tuple[AnyTrial, ...] = ()
    fingerprints: tuple[str, ...] = ()

    @property
    def usable_visits(self) -> list[MeasuredVisit]:
        return [visit for visit in self.visits if visit.visit.pictures or visit.quality.usable]


@dataclass(frozen=True, eq=False)
class Selection:
    """`left_out` gives the reason for each id or file, and `unused` the stimuli that are not learnt from."""

    members: tuple[Member, ...]
    scope: Scope
    left_out: dict[str, str]
    unused: tuple[str, ...]

    @property
    def trials(self) -> list[AnyTrial]:
        return [trial for member in self.members for trial in member.trials]

    @property
    def person(self) -> Ints:
        """Each trial's place among the members."""
        return np.repeat(np.arange(len(self.members)), [len(member.trials) for member in self.members])

    @property
    def is_case(self) -> Bools:
        return np.array([member.participant.is_case for member in self.members], bool)

    @property
    def gaze_trials(self) -> list[MeasuredTrial]:
        return [trial for trial in self.trials if isinstance(trial, MeasuredTrial)]


def select(
    cohort: Cohort, detector: DetectorSettings, geometry: Geometry, progress: Progress, cache: Cache | None = None
) -> Selection:
    labelled = [each for each in cohort.participants if each.is_case is not None]
    if not labelled:
        raise CohortError("Nobody in the cohort has a group. Add participants.csv, with the columns participant,group.")
    visits = [visit for each in labelled for visit in each.visits]
    digested = iter(measure_all(visits, cohort.protocol, geometry, detector, progress, cache))
    measured = [_member(each, [next(digested) for _ in each.visits]) for each in labelled]
    scope, unused = _scope(measured, cohort.protocol)
    left_out = dict(cohort.left_out) | {
        each.id: "Has no group." for each in cohort.participants if each.is_case is None
    }
    members = []
    for member in measured:
        chosen, reason = _chosen(member, scope)
        if reason:
            left_out[member.participant.id] = reason
        else:
            members.append(chosen)
    return Selection(tuple(members), replace(scope, measures=_shared_measures(members)), left_out, unused)


def _member(participant: Participant, visits: Sequence[Digested]) -> Member:
    measured, marks = tuple(each.measured for each in visits), tuple(each.fingerprints for each in visits)
    return Member(replace(participant, visits=()), measured, marks)


def _scope(members: Sequence[Member], protocol: Protocol) -> tuple[Scope, tuple[str, ...]]:
    """The task's stimuli that enough of each group saw, each as it was usually shown."""
    shown: dict[str, list[AnyTrial]] = defaultdict(list)
    viewers: dict[tuple[str, bool | None], set[str]] = defaultdict(set)
    for member in members:
        for trial in (each for visit in member.usable_visits for each in visit.visit.pictures or visit.usable):
            shown[key := stimulus_key(stimulus_name(trial))].append(trial)
            viewers[key, member.participant.is_case].add(member.participant.id)
    sizes = Counter(member.participant.is_case for member in members if member.usable_visits)
    task = [key for key in shown if key in LAYOUTS or protocol.find(key)] or set(shown) - {NO_STIMULUS} or shown
    kept = [key for key in task if all(len(viewers[key, g]) >= min(n, _FEWEST_VIEWERS) for g, n in sizes.items())]
    unused = tuple(stimulus_name(shown[key][0]) for key in sorted(set(shown) - set(kept) - {NO_STIMULUS}))
    if shown and not kept:
        raise CohortError(
            f"No stimulus was seen by {_FEWEST_VIEWERS} people of each group. The recordings name {first_few(unused)}. "
            "Give a stimulus the same name in every recording, or list its names as aliases in protocol.toml."
        )
    usual = (sorted(map(KnownStimulus.of, shown[key]), key=lambda each: each.size_deg) for key in sorted(kept))
    pictures = any(visit.visit.pictures for member in members for visit in member.visits)
    return Scope(tuple(each[len(each) // 2] for each in usual), pictures=pictures), unused


def _chosen(member: Member, scope: Scope) -> tuple[Member, str]:
    """The member with their trials, and why they cannot be used, if so."""
    usable = member.usable_visits
    if not usable:
        reasons = [reason for visit in member.visits for reason in visit.quality.reasons]
        return member, " ".join(["No usable recording.", *reasons[:1]])
    trials: list[AnyTrial] = []
    skipped: dict[str, str] = {}
    marks = []
    for visit, own_marks in zip(member.visits, member.marks, strict=True):
        used, left_aside = scope.sort(visit) if visit in usable else ({}, {})
        trials += used.values()
        marks += [own_marks[index] for index in used]
        skipped |= left_aside
    return replace(member, trials=tuple(trials), fingerprints=tuple(marks)), scope.shortfall(trials, skipped)


def _shared_measures(members: Sequence[Member]) -> tuple[str, ...]:
    """The measures of behaviour that everyone has, so that lacking one cannot give a group away."""
    people = [[trial.measures for trial in each.trials if isinstance(trial, MeasuredTrial)] for each in members]

    def is_shared(key: str) -> bool:
        counts = [sum(math.isfinite(measures[key]) for measures in own) for own in people]
        return all(counts) and sum(counts) >= _LEAST_MEASURED_SHARE * sum(map(len, people))

    return tuple(key for key, measure in MEASURES.items() if measure.behaviour and is_shared(key))
