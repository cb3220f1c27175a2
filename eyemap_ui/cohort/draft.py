"""The cohort that is open in this tab: what the user gave and decided, and the labelled cohort that results."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any
from uuid import uuid4

import streamlit as st

from eyemap_core.cohorts.sheets import Sheet
from eyemap_core.records import Cohort, ColumnMapping, Geometry, LabelMapping, Progress, User
from eyemap_ui.page import the_store
from eyemap_ui.uploads import on_disk

if TYPE_CHECKING:
    from eyemap_core.store import Store
    from eyemap_core.store.cohorts import Filed

_DRAFT, _CHOSEN = "cohort.draft", "cohort.chosen"


@dataclass(frozen=True)
class StoredPatients:
    version: str
    case: str
    simulated: bool


@dataclass(frozen=True, eq=False)
class Draft:
    """`source` is uploaded files by name, a folder, or a choice of stored patients. The rest is the user's answers.

    `edits` are groups set by hand, by id. `pictures` go by `stimulus_key`. `as_of` is the last change to the
    records that a cohort of stored patients has seen.
    """

    name: str
    source: Mapping[str, bytes] | Path | StoredPatients
    key: str = field(default_factory=lambda: uuid4().hex)
    geometry: Geometry = Geometry()
    sheet: Sheet | None = None
    labels: LabelMapping | None = None
    matches: Mapping[str, str] = field(default_factory=dict)
    matches_answered: bool = False
    edits: Mapping[str, bool | None] = field(default_factory=dict)
    pictures: Mapping[str, bytes] = field(default_factory=dict)
    ignored: frozenset[str] = frozenset()
    as_of: str = ""
    filed: Event = field(default_factory=Event, init=False)

    @contextmanager
    def folder(self, store: "Store") -> Iterator[Path]:
        assert not isinstance(self.source, StoredPatients)
        if isinstance(self.source, Path):
            yield self.source
        else:
            with on_disk(store, self.source) as folder:
                yield folder


@dataclass(frozen=True, eq=False)
class ChosenCohort:
    """`geometry` is what the user stated against the files' own word. `version` is set for stored patients."""

    draft: Draft
    cohort: Cohort
    geometry: Geometry = Geometry()
    mapping: ColumnMapping | None = None

    @property
    def name(self) -> str:
        return self.draft.name

    @property
    def version(self) -> str | None:
        return self.draft.source.version if isinstance(self.draft.source, StoredPatients) else None

    @property
    def filed(self) -> bool:
        return self.version is not None or self.draft.filed.is_set()

    def file(self, store: "Store", user: User, progress: Progress) -> "Filed":
        """Keep these people as patients, with their visits."""
        with self.draft.folder(store) as folder:
            filed = store.cohorts.file(user, self.cohort, folder, self.geometry, self.mapping, progress)
        self.draft.filed.set()
        return filed


def open_draft() -> Draft | None:
    """Stored patients are read again once a label, a visit or a patient has changed, in whichever tab."""
    draft = st.session_state.get(_DRAFT)
    if draft and isinstance(draft.source, StoredPatients) and (now := the_store().audit.last_change()) != draft.as_of:
        revise(as_of=now)
    return st.session_state.get(_DRAFT)


def set_draft(draft: Draft | None) -> None:
    """Until the Cohort page has worked through a new draft, no cohort is chosen."""
    st.session_state[_DRAFT], st.session_state[_CHOSEN] = draft, None


def revise(**answers: Any) -> None:
    set_draft(replace(st.session_state[_DRAFT], **answers))


def state_screen(geometry: Geometry) -> None:
    revise(geometry=geometry)


def choose(chosen: ChosenCohort) -> None:
    st.session_state[_CHOSEN] = chosen


def chosen_cohort() -> ChosenCohort | None:
    return st.session_state.get(_CHOSEN)
