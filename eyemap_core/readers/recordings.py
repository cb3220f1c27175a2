"""Files, folders and archives as trials."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..records import (
    ColumnMapping,
    EyeMapError,
    Geometry,
    Progress,
    Protocol,
    ReadError,
    Trial,
    first_few,
    no_progress,
)
from ..records.cache import Cache
from ..stimuli.layouts import LAYOUTS
from .batch import read_all
from .duplicates import without_duplicates
from .files import NotARecording
from .formats.bids import join_eyes, without_companions
from .naming import Hints, id_parts, person_in
from .sources import Source, unpacked, without_own_output
from .text import NotText, Text

UNNAMED = "trial 1"
_GIVE_EXPORTS = "Give the tracker's exports."
_TABLE_SUFFIXES = (".csv", ".tsv", ".asc", ".gz", ".xlsx", ".xls")
KIND_OF_EXPORT = re.compile(r"(^|[ _-]+)(samples|events|(all_)?gaze|fixations|raw)$", re.IGNORECASE)


@dataclass
class Reading:
    """Each file's trials, or the error that it gave. A trial's participant is empty unless its file names one.

    `others` holds the texts that gave an error, among which a cohort has its label sheet.
    """

    trials: dict[str, list[Trial]] = field(default_factory=dict)
    errors: dict[str, EyeMapError] = field(default_factory=dict)
    others: dict[str, Text] = field(default_factory=dict)

    @property
    def failures(self) -> dict[str, EyeMapError]:
        """The errors of files that may have been meant as recordings, unlike pictures and notes."""
        return {
            name: error
            for name, error in self.errors.items()
            if not isinstance(error, NotText | NotARecording) or name.casefold().endswith(_TABLE_SUFFIXES)
        }


def read_sources(
    sources: Sequence[Source], hints: Hints, progress: Progress = no_progress, cache: Cache | None = None
) -> Reading:
    reading, sources = Reading(), without_companions(sources)
    progress("Reading recordings", 0, len(sources))
    for done, parts in enumerate(read_all(sources, hints, cache), 1):
        for part in parts:
            name = part.name
            while name in reading.trials:
                name += " (another)"
            if part.error:
                reading.errors[name] = part.error
                reading.others |= {name: part.text} if part.text else {}
            else:
                reading.trials[name] = _named_by_file(list(part.trials), name, hints.protocol)
        progress("Reading recordings", done, len(sources))
    reading.trials = join_eyes(reading.trials)
    return reading


def _named_by_file(trials: list[Trial], name: str, protocol: Protocol) -> list[Trial]:
    """A file with one nameless trial may have a known stimulus in its own name."""
    if [trial.stimulus for trial in trials] != [UNNAMED]:
        return trials
    known = [*LAYOUTS, *(each for stimulus in protocol.stimuli for each in (stimulus.name, *stimulus.aliases))]
    words = f" {' '.join(id_parts(name.rsplit('/', 1)[-1]))} "
    found = [each for each in known if f" {' '.join(id_parts(Path(each).stem))} " in words and not each.isdecimal()]
    return [replace(trials[0], stimulus=max(found, key=len))] if found else trials


def file_stem(name: str) -> str:
    return re.sub(r"(\.[a-z]\w{0,3})?(\.gz)?$", "", name.rsplit("/", 1)[-1], count=1, flags=re.IGNORECASE)


def read_paths(paths: Sequence[Path | str], hints: Hints) -> Reading:
    """With at least one trial."""
    with unpacked(paths) as sources:
        reading = read_sources(without_own_output(sources), hints)
    if reading.trials:
        return reading
    if errors := list((reading.failures or reading.errors).values()):
        if reading.failures or len(errors) == 1:
            raise min(errors, key=lambda error: isinstance(error, NotText | NotARecording))
        raise NotARecording(f"None of these files is a recording: {first_few(reading.errors)}. {_GIVE_EXPORTS}")
    found = "This is EyeMap's own model, backup or scores, not a recording." if sources else "There are no files in it."
    raise ReadError(f"{found} {_GIVE_EXPORTS}")


def read_recording(
    path: Path | str,
    *,
    geometry: Geometry = Geometry(),
    mapping: ColumnMapping | None = None,
    protocol: Protocol = Protocol(),
    skipped: Callable[[EyeMapError], None] | None = None,
) -> list[Trial]:
    """Every trial in a file, gzip, zip or folder. A recording in it that cannot be read is an error, unless there is
    `skipped` to be told of it."""
    reading = read_paths([path], Hints(geometry, mapping, protocol))
    for error in reading.failures.values():
        if skipped:
            skipped(error)
        elif not isinstance(error, NotARecording):
            raise error
    return without_duplicates(
        [
            [replace(trial, participant=trial.participant or person_in(name) or person_of(name)) for trial in trials]
            for name, trials in reading.trials.items()
        ]
    )


def person_of(name: str) -> str:
    """A file's name, less the word that tells a recording's samples from its events."""
    return KIND_OF_EXPORT.sub("", file_stem(name)) or name
