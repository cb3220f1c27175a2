"""The original files of a cohort, of which one may hold many people.

Each visit keeps its own trials, so no result depends on such a file. It is kept byte for byte until one of its people
is erased, and then deleted whole: no format has to be edited, and nothing of that person can be missed.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from ..readers import Source, unpacked
from ..readers.naming import Hints
from ..readers.recordings import read_sources
from ..records import Trial, Visit
from .database import Change
from .entries import Inputs
from .packed import gaze_digests
from .schema import originals


def without_file_names(visit: Visit) -> Visit:
    """A file's name could name another of its people, so it stays out of each one's own trials."""
    return replace(visit, trials=tuple(replace(t, recording=replace(t.recording, name="")) for t in visit.trials))


def keep_originals(change: Change, source: Path, visits: Mapping[str, Visit], inputs: Inputs) -> None:
    """Keep each file with the visits, by key, whose gaze it holds.

    A file that also holds someone who is not being filed is not kept, since their erasure could never find it.
    """
    visit_of = {
        digest: key
        for key, visit in visits.items()
        # A trial may have its samples from one file and its events from another.
        for digest in gaze_digests((*visit.trials, *(replace(trial, samples=None) for trial in visit.trials)))
    }
    with unpacked([source]) as sources:
        for files, people in _recordings(sources, inputs):
            found = [{visit_of[each] for each in gaze_digests(tuple(own)) if each in visit_of} for own in people]
            if all(found):
                keys = set().union(*found)
                shared = len({visits[key].participant for key in keys}) > 1
                for file in files:
                    content = file.path.read_bytes()
                    columns = {"name": file.name.rpartition("/")[2], "size": len(content), "shared": shared}
                    columns["content"] = change.keep(content)
                    for key in keys:
                        change.insert(originals, visit=key, **columns)


def _recordings(sources: list[Source], inputs: Inputs) -> Iterator[tuple[list[Source], list[list[Trial]]]]:
    """Each file of gaze with the JSON that describes it, and the trials of each person in it."""
    by_name = {source.name: source for source in sources}
    reading = read_sources(sources, Hints(inputs.geometry, inputs.mapping, inputs.protocol))
    people: dict[str, dict[str, list[Trial]]] = defaultdict(lambda: defaultdict(list))
    for name, trials in reading.trials.items():
        file = name if name in by_name else name.rpartition("/")[0]  # A workbook's sheets are named as if within it.
        for trial in trials:
            people[file][trial.participant or name].append(trial)
    for file in people.keys() & by_name.keys():
        beside = by_name.get(f"{file.rpartition('/')[0]}/{by_name[file].stem}.json")
        yield [by_name[file], *filter(None, [beside])], list(people[file].values())
