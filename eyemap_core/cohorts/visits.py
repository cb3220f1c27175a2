"""Which visit each recording belongs to: as visits.csv says, or else by its date."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace

from ..readers.cells import key
from ..readers.facts import parse_date
from ..readers.naming import id_key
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


def visit_rows(files: CohortFiles) -> dict[str, list[dict[str, str]]]:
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
    rows = visit_rows(files)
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
