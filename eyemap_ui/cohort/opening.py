"""From the draft to a measured cohort, stopping to ask for whatever is missing."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import streamlit as st

from eyemap_core.cohorts.assembly import Assembly, assemble, only_labelled
from eyemap_core.cohorts.files import CohortFiles, read_files
from eyemap_core.cohorts.pictures import holds_pictures, read_picture_cohort
from eyemap_core.cohorts.stimuli import all_state_a_screen, overruling, recorded_geometry, viewers, without_stimuli
from eyemap_core.cohorts.study import Study, measure_cohort, relabelled
from eyemap_core.records import Cohort, ColumnMapping, Geometry, GeometryError, LabelMapping, User
from eyemap_ui.memo import remembered
from eyemap_ui.page import the_store
from eyemap_ui.screen import ask_for_screen
from eyemap_ui.table_mapping import confirmed_mapping
from eyemap_ui.text import plain
from eyemap_ui.work import progress_bar

from .draft import ChosenCohort, Draft, StoredPatients, choose, chosen_cohort, open_draft, state_screen
from .labels import settled_labels


@dataclass(frozen=True, eq=False)
class Opened:
    """`study` has everyone, with or without a group. `files` is None for stored patients and for pictures."""

    chosen: ChosenCohort
    study: Study
    assembly: Assembly
    files: CohortFiles | None
    labels: LabelMapping
    viewers: Mapping[str, int] = field(default_factory=dict)


def open_cohort(user: User, draft: Draft) -> Opened:
    files, labels, geometry, mapping, names = None, LabelMapping(), Geometry(), None, {}
    if isinstance(source := draft.source, StoredPatients):
        assembly = remembered("cohort.assembly", (draft.key, draft.as_of), lambda: Assembly(_stored(source)))
        names = the_store().patients.pseudonyms(person.id for person in assembly.cohort.participants)
    elif pictures := remembered("cohort.pictures", draft.key, lambda: _pictures(draft)):
        assembly = Assembly(pictures)
    else:
        files, mapping = _files(user, draft)
        geometry = overruling(draft.geometry, files)
        sheet = draft.sheet or next(iter(files.sheets), None)
        labels = replace(settled_labels(draft, files, sheet), matches=draft.matches)
        made_from = (draft.key, draft.geometry, mapping, sheet, labels, draft.pictures)
        assembly = remembered("cohort.assembly", made_from, lambda: assemble(files, sheet, labels))
    cohort = relabelled(without_stimuli(assembly.cohort, draft.ignored), draft.edits)
    labelled = only_labelled(replace(assembly, cohort=cohort))

    def measure() -> Mapping:
        with progress_bar() as progress:
            return measure_cohort(cohort, geometry, progress)

    shape = [(person.id, [len(visit.trials) for visit in person.visits]) for person in cohort.participants]
    measured = remembered(
        "cohort.measured", (draft.key, draft.as_of, mapping, geometry, cohort.protocol, shape), measure
    )
    chosen = ChosenCohort(draft, labelled if labelled.participants else cohort, geometry, mapping)
    choose(chosen)
    study = Study(replace(cohort, left_out=chosen.cohort.left_out), measured, names)
    return Opened(chosen, study, assembly, files, labels, viewers(assembly.cohort))


def current_cohort(user: User) -> ChosenCohort | None:
    """The cohort that the Cohort page last showed, with stored patients as they are now."""
    draft, chosen = open_draft(), chosen_cohort()
    if chosen is None and draft and isinstance(draft.source, StoredPatients):
        return open_cohort(user, draft).chosen
    return chosen


def _stored(source: StoredPatients) -> Cohort:
    with progress_bar() as progress:
        return the_store().cohorts.load(source.version, source.case, source.simulated, progress)


def _pictures(draft: Draft) -> Cohort | None:
    with draft.folder(the_store()) as folder, progress_bar() as progress:
        paths = [folder, *folder.glob("*.zip")]
        return read_picture_cohort([folder], progress) if holds_pictures(paths) else None


def _files(user: User, draft: Draft) -> tuple[CohortFiles, ColumnMapping | None]:
    def read(mapping: ColumnMapping | None) -> tuple[CohortFiles, ColumnMapping | None]:
        with draft.folder(the_store()) as folder, progress_bar() as progress:
            files = read_files(folder, geometry=draft.geometry, mapping=mapping, progress=progress)
        files.require_most()
        return files, mapping

    try:
        files, mapping = remembered(
            "cohort.files", (draft.key, draft.geometry), lambda: confirmed_mapping(user, read, draft.key)
        )
    except GeometryError as error:
        ask_for_screen(plain(str(error).partition(" Give ")[0]), "cohort.screen", draft.geometry, state_screen)
        st.stop()
    if not (files.protocol.geometry.size_px or all_state_a_screen(files)):
        known = recorded_geometry(files)
        reason = "Not every recording says." if known.size_px else "The recordings do not say."
        ask_for_screen(reason, "cohort.screen", known, state_screen)
        st.stop()
    return replace(files, pictures={**files.pictures, **draft.pictures}), mapping
