"""The original files of a cohort, of which one may hold many people.

Each visit keeps its own trials, so no result depends on such a file. It is kept byte for byte until one of its people
is erased, and then deleted whole: no format has to be edited, and nothing of that person can be missed.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from ..readers import Source, unpacked
from ..readers.formats.bids import files_of_run
from ..readers.naming import Hints
from ..readers.recordings import read_sources
from ..records import Visit
from .database import Change
from .entries import Inputs
from .packed import gaze_digests
from .schema import originals


def without_file_names(visit: Visit) -> Visit:
    """A file's name could name another of its people, so it stays out of each one's own trials."""
    return replace(visit, trials=tuple(replace(t, recording=replace(t.recording, name="")) for t in visit.trials))


@dataclass(frozen=True)
class GazeFile:
    """`files` are one file of gaze and those that go with it. `people` has each person's fingerprints."""

    files: list[Source]
    people: list[set[str]]


@contextmanager
def gaze_files(source: Path | None, inputs: Inputs) -> Iterator[list[GazeFile]]:
    """Read a cohort's folder or zip again, to learn who is in each file."""
    with unpacked([source] if source else []) as sources:
        by_name = {each.name: each for each in sources}
        people: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for name, trials in read_sources(
            sources, Hints(inputs.geometry, inputs.mapping, inputs.protocol)
        ).trials.items():
            file = name if name in by_name else name.rpartition("/")[0]  # Sheets are named as if within their workbook.
            for trial in trials:
                people[file][trial.participant or name] |= gaze_digests((trial,))
        name_of = {each.path.resolve(): each.name for each in sources}

        def with_companions(file: str) -> list[Source]:
            run = files_of_run(by_name[file]) if file in by_name else []
            names = [file, re.sub(r"\.\w+(\.gz)?$", ".json", file), *(name_of.get(path.resolve(), "") for path in run)]
            return [by_name[name] for name in dict.fromkeys(names) if name in by_name]

        yield [GazeFile(with_companions(file), list(own.values())) for file, own in people.items()]


def keep_originals(change: Change, found: Sequence[GazeFile], visits: Mapping[str, Visit]) -> None:
    """Keep each file with the visits, by key, whose gaze it holds.

    A file that also holds someone who is not being filed is not kept, since their erasure could never find it.
    """
    visit_of = {
        digest: key
        for key, visit in visits.items()
        # A trial may have its samples from one file and its events from another.
        for digest in gaze_digests((*visit.trials, *(replace(trial, samples=None) for trial in visit.trials)))
    }
    for each in found:
        if all(not visit_of.keys().isdisjoint(own) for own in each.people):
            keys = {visit_of[digest] for own in each.people for digest in own if digest in visit_of}
            shared = len({visits[key].participant for key in keys}) > 1
            for file in each.files:
                name, content = file.name.rpartition("/")[2], file.path.read_bytes()
                digest = change.keep(content)
                for key in keys:
                    change.insert(originals, visit=key, name=name, size=len(content), shared=shared, content=digest)
