"""The original files of a cohort, of which one may hold many people.

Each visit keeps its own trials, so no result depends on such a file. It is kept byte for byte until one of its people
is erased, and then deleted whole: no format has to be edited, and nothing of that person can be missed.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..readers import read_recording, unpacked
from ..records import Participant, Trial, Visit
from .database import Change
from .entries import Inputs
from .schema import originals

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
    """Keep each file with the visits, by key, that were read from it.

    A file that also holds someone who is not being filed is not kept, since their erasure could never find it.
    """
    read_from = defaultdict(set)
    for key, visit in visits.items():
        for trial in visit.trials:
            read_from[trial.recording.name].add(key)
    with unpacked([source]) as files:
        for file in files:
            keys = read_from.get(file.name) or read_from.get(file.name.partition("/")[2], set())
            owners = {visits[key].participant for key in keys}
            if keys and _people_in(file.path, inputs) == len(owners):
                content = file.path.read_bytes()
                columns = {"name": file.name.rpartition("/")[2], "size": len(content), "content": change.keep(content)}
                for key in keys:
                    change.insert(originals, visit=key, shared=len(owners) > 1, **columns)


def _people_in(path: Path, inputs: Inputs) -> int:
    trials = read_recording(path, geometry=inputs.geometry, mapping=inputs.mapping, protocol=inputs.protocol)
    return len({trial.participant for trial in trials})
