"""Recordings and labels, joined into a cohort."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..readers import ColumnMapping
from ..records import (
    Cohort,
    CohortError,
    Geometry,
    LabelMapping,
    Participant,
    Progress,
    Protocol,
    no_progress,
)
from ..records.cache import Cache
from .files import CohortFiles, read_files
from .labels import Label, group_names, has_columns, read_labels, unplaced, with_columns, with_diagnoses
from .people import near_matches, recordings_by_person, sure_matches
from .sheets import Sheet
from .stimuli import with_pictures
from .visits import Recordings, visits_by_person


def read_cohort(
    path: Path | str,
    *,
    geometry: Geometry = Geometry(),
    protocol: Protocol | None = None,
    mapping: ColumnMapping | None = None,
    labels: LabelMapping = LabelMapping(),
    labelled: bool = True,
    progress: Progress = no_progress,
    cache: Cache | None = None,
) -> Cohort:
    """A cohort's folder or zip. Unless `labelled`, diagnoses need not be clear, and nobody needs one.

    With a `cache`, raw samples stay on disk, and the cohort serves for training and scoring only.
    """
    files = read_files(path, geometry=geometry, protocol=protocol, mapping=mapping, progress=progress, cache=cache)
    files.require_most()
    sheet = files.sheets[0] if files.sheets else None
    if sheet:
        labels = with_diagnoses(sheet, with_columns(sheet, labels, recordings_by_person(files)))
        if labelled:
            _require_clear(sheet, labels)
    assembly = assemble(files, sheet, labels)
    return only_labelled(assembly) if labelled and labels.group_column else assembly.cohort


def _require_clear(sheet: Sheet, labels: LabelMapping) -> None:
    if not has_columns(sheet, labels):
        raise CohortError(
            f"It is unclear which columns of {sheet.name} hold the ids and the diagnoses: it has "
            f"{', '.join(sheet.columns)}. Call them participant and group, or give --id-column and --group-column."
        )
    if rest := unplaced(sheet, labels):
        raise CohortError(
            f"It is unclear which group these diagnoses in {sheet.name} belong to: {', '.join(map(repr, rest[:8]))}. "
            "Give each with --case, --control or --leave-out."
        )


@dataclass(frozen=True)
class Assembly:
    """`cohort` has everyone who was recorded. `unlabelled` says why some have no group.

    `near` suggests, for recorded ids that the sheet lacks, the sheet's id that was probably meant.
    """

    cohort: Cohort
    unlabelled: Mapping[str, str] = field(default_factory=dict)
    near: Mapping[str, str] = field(default_factory=dict)


def only_labelled(assembly: Assembly) -> Cohort:
    cohort = assembly.cohort
    reasons = {
        each.id: assembly.unlabelled.get(each.id, "Left out by hand.")
        for each in cohort.participants
        if each.is_case is None
    }
    kept = tuple(each for each in cohort.participants if each.is_case is not None)
    return replace(cohort, participants=kept, left_out={**cohort.left_out, **reasons})


def assemble(files: CohortFiles, sheet: Sheet | None, mapping: LabelMapping) -> Assembly:
    labels = read_labels(sheet, mapping) if sheet else {}
    recorded = recordings_by_person(files, labels)
    near = near_matches(recorded, labels)
    matches = _matches(recorded, labels, mapping)
    people: dict[str, Recordings] = {}
    own_labels: dict[str, Label] = {}
    for name, recordings in recorded.items():
        listed = matches.get(name, "")
        # Of "7" and "007", the longer is the one that no spreadsheet has touched.
        person = (
            listed if listed and not (name.isdecimal() and listed.isdecimal() and len(name) > len(listed)) else name
        )
        for file, trials in recordings.items():
            people.setdefault(person, {}).setdefault(file, []).extend(trials)
        hint = (
            f" Is it {near[name]}? Confirm that in the dashboard, or with --match {name}={near[name]}."
            if name in near
            else ""
        )
        own_labels[person] = labels.get(listed) or Label(problem=f"Has a recording but no label.{hint}")
    visits = visits_by_person(files, people)
    participants = tuple(
        Participant(person, label.is_case, visits[person], label.details)
        for person, label in sorted(own_labels.items())
    )
    left_out = {name: str(error) for name, error in files.unread.items()}
    left_out |= dict.fromkeys(sorted(set(labels) - set(matches.values())), "Has a label but no recording.")
    cohort = Cohort(participants, with_pictures(files), group_names(mapping), left_out)
    return Assembly(cohort, {person: label.problem for person, label in own_labels.items() if label.problem}, near)


def _matches(recorded: Mapping[str, Recordings], labels: Mapping[str, Label], mapping: LabelMapping) -> dict[str, str]:
    for name, listed in mapping.matches.items():
        if name not in recorded or listed not in labels:
            lacking = f"no recording of {name!r}" if name not in recorded else f"no {listed!r} in the label sheet"
            raise CohortError(f"{name} cannot be matched to {listed}: there is {lacking}. Check the spelling.")
    return sure_matches(recorded, labels) | dict(mapping.matches)
