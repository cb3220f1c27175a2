"""One person's files as a visit."""

import os.path
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from ..records import ColumnMapping, Geometry, Protocol, ReadError, Trial, Visit, first_few, stimulus_key
from .duplicates import without_duplicates
from .naming import NO_STIMULUS, Hints, id_key, id_parts, person_in
from .recordings import KIND_OF_EXPORT, UNNAMED, Reading, file_stem, person_of, read_paths

_MOST_COMPARED = 500


def read_visit(
    paths: Iterable[Path | str],
    *,
    geometry: Geometry = Geometry(),
    mapping: ColumnMapping | None = None,
    protocol: Protocol = Protocol(),
) -> tuple[Visit, dict[str, str]]:
    """One person's files as a visit, and the reason for each file that could not be read."""
    paths = list(paths)
    reading = read_paths(paths, Hints(geometry, mapping, protocol))
    given = {name: error for name, error in reading.errors.items() if name in {Path(path).name for path in paths}}
    unread = {name: str(error) for name, error in (reading.failures | given).items()}
    visit = visit_of(_one_person(reading), reading.trials)
    _refuse_two_takers(visit, reading)
    return visit, unread


def _one_person(reading: Reading) -> str:
    stated = {id_key(trial.participant): trial.participant for each in reading.trials.values() for trial in each}
    stated.pop("", None)
    by_name = {id_key(person): person for name in reading.trials if (person := person_in(name))}
    people = list((stated or by_name).values())
    if len(people) > 1:
        raise ReadError(
            f"These recordings are of {len(people)} people ({first_few(people)}), and a visit is one person's. "
            "Give one person's files, or open them as a cohort."
            + ("" if stated else " If they are one person's, start each file's name with the same id.")
        )
    stems = list(map(person_of, reading.trials))
    return people[0] if people else os.path.commonprefix(stems).strip(" _-") or stems[0]  # noqa: RUF071


def _refuse_two_takers(visit: Visit, reading: Reading) -> None:
    """Files that repeat each other's stimuli are probably two people's, unless they go by one id."""
    owners = {
        trial.recording.name: person_in(name) or trial.participant or person_of(name)
        for name, trials in reading.trials.items()
        for trial in trials
    }
    shown: dict[str, set[str]] = defaultdict(set)
    for trial in visit.trials:
        if trial.stimulus != NO_STIMULUS:
            shown[trial.recording.name].add(stimulus_key(trial.stimulus))
    for one, other in combinations(list(shown)[:_MOST_COMPARED], 2):
        repeats = shown[one] <= shown[other] or shown[other] <= shown[one]
        if repeats and id_key(owners[one]) != id_key(owners[other]):
            raise ReadError(
                f"{one} and {other} show the same stimuli, so they may be of 2 people, and a visit is one person's. "
                "Give one person's files. If they are one person's, start each file's name with an id such as P07."
            )


def visit_of(participant: str, files: dict[str, list[Trial]]) -> Visit:
    """Among several files, a nameless trial that has one to itself is called after it, less the person's id."""
    own_id = r"[\W_]*0*".join(re.escape(part.lstrip("0") or "0") for part in id_parts(participant))
    rests = {
        file: re.sub(rf"(?<![^\W_])0*{own_id}(?!\d)", "", file_stem(file), count=1, flags=re.IGNORECASE)
        for file in files
    }
    rests = {file: KIND_OF_EXPORT.sub("", rest).strip(" _-.") for file, rest in rests.items()}
    renamed = []
    for file, own in files.items():
        is_lone = [trial.stimulus for trial in own] == [UNNAMED] and len(set(rests.values())) > 1
        stimulus = rests[file] if is_lone else ""
        renamed.append([replace(trial, participant=participant, stimulus=stimulus or trial.stimulus) for trial in own])
    trials = without_duplicates(renamed)
    dates = [trial.recording.date for trial in trials if trial.recording.date]
    return Visit(participant, tuple(trials), date=min(dates, default=None))
