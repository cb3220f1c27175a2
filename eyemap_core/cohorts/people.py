"""Whose each recording is, and which visit it belongs to."""

import datetime as dt
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace

from ..readers.cells import key
from ..readers.facts import parse_date
from ..readers.naming import id_key, person_in
from ..readers.recordings import file_stem
from ..readers.visits import visit_of
from ..records import CohortError, Trial, Visit, first_few
from .files import CohortFiles
from .sheets import ID_COLUMN, Sheet

Recordings = dict[str, list[Trial]]
"""One person's trials by file name."""

_VISIT_COLUMNS = {
    "file": "file(name)?",
    "participant": ID_COLUMN,
    "visit": "(visit|session|timepoint)(name|id|no|nr|number)?",
    "date": "(visit|session|recording|test)?date|dateof(visit|session|recording|test)",
    "medication": "(medication|meds?)(state|status|onoff)?|onoff",
}


def same_id(name: str) -> str:
    """What is surely one id: letter case does not count, nor the leading zeros that a spreadsheet drops."""
    name = name.casefold().removeprefix("sub-")
    return (name.lstrip("0") or "0") if name.isdecimal() else name


def recordings_by_person(files: CohortFiles, listed: Collection[str] = ()) -> dict[str, Recordings]:
    """`listed` are the label sheet's ids, which help to find an id in a file's name."""
    known = {same_id(each): each for each in listed}
    near = set(map(id_key, listed))
    stems = Counter(map(file_stem, files.trials))
    rows = _visit_rows(files)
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
            override = in_path  # Trackers are often left on a default such as "test".
        fallback = in_path or person_in(name) or _from_path(name, stems)
        for trial in trials:
            person = override or trial.participant or fallback
            people[spellings.setdefault(person.casefold(), person)].setdefault(name, []).append(trial)
    return dict(people)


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


def _visit_rows(files: CohortFiles) -> dict[str, list[dict[str, str]]]:
    """The rows of visits.csv for each file, which it names by the end of its path."""
    rows: dict[str, list[dict[str, str]]] = defaultdict(list)
    if (sheet := files.visits) is None:
        return rows
    if not sheet.find(_VISIT_COLUMNS["file"]):
        raise CohortError(f"{sheet.name} has no column 'file'. Its columns are {', '.join(_VISIT_COLUMNS)}.")
    endings, absent = _by_ending([*files.trials, *files.unread]), []
    for row in _records(sheet):
        names = endings.get(row["file"].casefold().replace("\\", "/").removeprefix("./"), [])
        if len(names) > 1:
            raise CohortError(f"{sheet.name} names {row['file']!r}, which could be {first_few(names)}. Say which.")
        absent += [row["file"]] if row["file"] and not names else []
        for name in names:
            if any(other != row and other["participant"] == row["participant"] for other in rows[name]):
                raise CohortError(f"{sheet.name} has two different rows for {row['file']!r}. Keep the right one.")
            rows[name] += [] if row in rows[name] else [row]
    if absent and (unlisted := [name for name in files.trials if not rows[name]]):
        raise CohortError(
            f"{sheet.name} names {absent[0]!r}, which is not among the recordings, and lacks {first_few(unlisted)}. "
            "Correct the name, or remove its row."
        )
    return rows


def _by_ending(names: Collection[str]) -> dict[str, list[str]]:
    """By each end of their path, and by their bare name, which is all that Windows shows."""
    endings = defaultdict(list)
    for name in names:
        parts = name.casefold().split("/")
        for ending in {file_stem(parts[-1]), *("/".join(parts[start:]) for start in range(len(parts)))}:
            endings[ending].append(name)
    return endings


def _records(sheet: Sheet) -> list[dict[str, str]]:
    columns = [sheet.ids(sheet.find(pattern)) for pattern in _VISIT_COLUMNS.values()]
    return [dict(zip(_VISIT_COLUMNS, row, strict=True)) for row in zip(*columns, strict=True)]


def visits_by_person(files: CohortFiles, people: Mapping[str, Recordings]) -> dict[str, tuple[Visit, ...]]:
    """Visits as visits.csv gives them, otherwise one for each recording date, in order of date."""
    rows = _visit_rows(files)
    return {person: _visits(person, recordings, rows) for person, recordings in people.items()}


def _visits(person: str, recordings: Recordings, rows: Mapping[str, list[dict[str, str]]]) -> tuple[Visit, ...]:
    dates = {trial.recording.date for trials in recordings.values() for trial in trials} - {None}
    only_date = dates.pop() if len(dates) == 1 else None
    groups: dict[str | dt.date | None, Recordings] = defaultdict(dict)
    stated: dict[str | dt.date | None, dict[str, str]] = defaultdict(dict)
    for name, trials in recordings.items():
        own = [row for row in rows[name] if len(rows[name]) == 1 or id_key(row["participant"]) in (id_key(person), "")]
        row = own[0] if own else {}
        for trial in trials:
            group = row.get("visit", "").casefold() or _date(row) or trial.recording.date or only_date
            groups[group].setdefault(name, []).append(trial)
            stated[group] |= {column: cell for column, cell in row.items() if cell}
    visits = []
    for group, own_files in groups.items():
        visit, row = visit_of(person, own_files), stated[group]
        name, medication = row.get("visit", ""), row.get("medication", "")
        medication = key(medication).upper() if key(medication) in ("on", "off") else medication
        visits.append(replace(visit, name=name, date=_date(row) or visit.date, medication=medication))
    return tuple(sorted(visits, key=lambda visit: visit.date or dt.date.max))


def _date(row: Mapping[str, str]) -> dt.date | None:
    if not row.get("date"):
        return None
    if date := parse_date(row["date"]):
        return date
    raise CohortError(f"The date {row['date']!r} of {row['file']} is unclear. Write it as year-month-day: 2024-03-01.")
