"""The original files of a cohort, of which one may hold many people.

Each visit keeps its own trials, so no result depends on such a file. It is kept byte for byte until one of its people
is erased, and then deleted whole: no format has to be edited, and nothing of that person can be missed.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..records import Participant, Trial, Visit
from .database import Change
from .entries import Inputs

SHARED_NAME = "cohort file"


def without_shared_names(people: Sequence[Participant]) -> Iterator[Participant]:
    """A shared file's name could name another of its people, so it stays out of each one's own record."""
    owners = defaultdict(set)
    for person in people:
        for trial in (trial for visit in person.visits for trial in visit.trials):
            owners[trial.recording.name].add(person.id)

    def renamed(trial: Trial) -> Trial:
        shared = len(owners[trial.recording.name]) > 1
        return replace(trial, recording=replace(trial.recording, name=SHARED_NAME)) if shared else trial

    for person in people:
        visits = (replace(visit, trials=tuple(map(renamed, visit.trials))) for visit in person.visits)
        yield replace(person, visits=tuple(visits))


def keep_originals(change: Change, source: Path, visits: Mapping[str, Visit], inputs: Inputs) -> None:
    pass
