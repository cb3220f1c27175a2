"""Whose each recording is."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from ..readers.naming import id_key, person_in
from ..readers.recordings import file_stem
from .files import CohortFiles
from .visits import Recordings, visit_rows


def same_id(name: str) -> str:
    """What is surely one id: letter case does not count, nor the leading zeros that a spreadsheet drops."""
    name = name.casefold().removeprefix("sub-")
    return (name.lstrip("0") or "0") if name.isdecimal() else name


def recordings_by_person(files: CohortFiles, listed: Collection[str] = ()) -> dict[str, Recordings]:
    """`listed` are the label sheet's ids, which help to find an id in a file's name."""
    known = {same_id(each): each for each in listed}
    near = set(map(id_key, listed))
    stems = Counter(map(file_stem, files.trials))
    rows, defaults = visit_rows(files), _default_ids(files)
    people: dict[str, Recordings] = defaultdict(dict)
    spellings: dict[str, str] = {}
    for name, trials in files.trials.items():
        stated = {trial.participant for trial in trials}
        by_sheet = {row["participant"] for row in rows[name]} - {""}
        in_path = _listed_in(name, known)
        override = ""
        if len(stated) == 1 and len(by_sheet) == 1:
            override = by_sheet.pop()
        elif len(stated) == 1 and id_key(trials[0].participant) not in near:
            override = in_path or (person_in(name) if trials[0].participant in defaults else "")
        fallback = in_path or person_in(name) or _from_path(name, stems)
        for trial in trials:
            person = override or trial.participant or fallback
            people[spellings.setdefault(person.casefold(), person)].setdefault(name, []).append(trial)
    return dict(people)


def _default_ids(files: CohortFiles) -> set[str]:
    """Trackers are often left on an id such as "test". Its files are named after several people, and no others are."""
    named: dict[str, set[str]] = defaultdict(set)
    for name, trials in files.trials.items():
        named[trials[0].participant] |= {id_key(person_in(name))} - {""}
    uses = Counter(person for people in named.values() for person in people)
    return {stated for stated, people in named.items() if len(people) > 1 and all(uses[each] == 1 for each in people)}


def _listed_in(path: str, known: Mapping[str, str]) -> str:
    """A whole file or folder name wins over its start, and that over its middle, where a small number is no id."""
    parts = [file_stem(path), *reversed(path.split("/")[:-1])]
    found = []
    for part in parts:
        words = list(re.finditer(r"[^\W_]+", part))[:12]
        for index, first in enumerate(words):
            for last in words[index:]:
                name = part[first.start() : last.end()]
                if same_id(name) in known and (index == 0 or len(name) > 2 or not name.isdecimal()):
                    found.append((name == part, index == 0, len(name), name))
    return max(found, key=lambda each: each[:3])[3] if found else ""


def _from_path(path: str, stems: Mapping[str, int]) -> str:
    """The folder, where files of this name are in several; else the file's name up to its first number."""
    stem = file_stem(path)
    if stems[stem] > 1 and "/" in path:
        return file_stem(path.split("/")[-2])
    numbered = re.match(r"[^\W\d_]*[-_ ]?\d+(?=[-_ ][^\W\d_])", stem)
    return numbered[0] if numbered else stem


def near_matches(recorded: Collection[str], listed: Collection[str]) -> dict[str, str]:
    """For each recorded id that is not listed, the one listed id that differs only in separators and zeros."""
    sure = sure_matches(recorded, listed)
    free = defaultdict(list)
    for each in listed:
        free[id_key(each)].append(each)
    return {each: free[id_key(each)][0] for each in recorded if each not in sure and len(free[id_key(each)]) == 1}


def sure_matches(recorded: Collection[str], listed: Collection[str]) -> dict[str, str]:
    exact = {each.casefold(): each for each in listed}
    loose = {same_id(each): each for each in listed}
    alike = Counter(map(same_id, recorded)) + Counter(map(same_id, listed))
    found = {
        each: exact.get(each.casefold()) or (alike[same_id(each)] == 2 and loose.get(same_id(each)))
        for each in recorded
    }
    return {each: match for each, match in found.items() if match}
