"""What is known about a cohort before any training."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from ..records import Cohort, Geometry, Groups, Pictures, Progress, Protocol, Stimulus, no_progress
from ..records.cache import Cache
from .audit import Audit, Profile, audit, profile_of
from .selection import Member, Selection, select
from .settings import TrainingSettings


@dataclass(frozen=True, eq=False)
class Checked:
    """A cohort as training takes it, without raw samples: who is in, who is left out and why, and the leak audit."""

    selection: Selection
    protocol: Protocol
    groups: Groups
    profiles: tuple[Profile, ...]
    audit: Audit


def check(
    cohort: Cohort,
    settings: TrainingSettings = TrainingSettings(),
    progress: Progress = no_progress,
    *,
    geometry: Geometry = Geometry(),
    cache: Cache | None = None,
) -> Checked:
    selection = select(cohort, settings.detector, geometry, progress, cache)
    profiles = tuple(map(_profile, selection.members))
    found = audit(profiles, cohort.groups)
    found = replace(found, notes=(*found.notes, *_exclusions(cohort, selection)))
    return Checked(selection, _protocol(selection, cohort.protocol, geometry), cohort.groups, profiles, found)


def _profile(member: Member) -> Profile:
    person = member.participant
    sizes = [size for trial in member.trials if isinstance(trial, Pictures) for size in trial.sizes_px.values()]
    if not sizes:
        return profile_of(person, [visit for visit in member.visits if visit.trials])
    width_px, height_px = np.mean(sizes, axis=0).tolist()
    words = " and ".join(sorted({f"{width} × {height}" for width, height in sizes}))
    sources = {"picture size": words, "picture width": width_px, "picture height": height_px}
    return Profile(person.id, bool(person.is_case), person.details, sources, frozenset(member.fingerprints))


def _exclusions(cohort: Cohort, selection: Selection) -> list[str]:
    """Losing more of one group than of the other biases a model, so the count is by group."""
    lost = Counter(each.is_case for each in cohort.participants if each.id in selection.left_out)
    counts = " and ".join(f"{lost[group]} of the {cohort.groups.name(group)} group" for group in (True, False))
    return [f"Left out for want of usable trials: {counts}."] if lost[True] or lost[False] else []


def _protocol(selection: Selection, protocol: Protocol, geometry: Geometry) -> Protocol:
    """The model's stimuli, on the screen that most of its trials state."""
    stated = Counter(geometry.filled_from(each.trial.recording.geometry) for each in selection.gaze_trials)
    usual = stated.most_common(1)[0][0] if stated else Geometry()
    if None not in (usual.size_px, protocol.geometry.size_px) and usual.size_px != protocol.geometry.size_px:
        protocol = Protocol(name=protocol.name)
    stimuli = (protocol.find(each.name) or Stimulus(each.name, each.aliases) for each in selection.scope.stimuli)
    return Protocol(usual.filled_from(protocol.geometry), tuple(stimuli), protocol.name)
