"""A model: its streams, what it knows, and whom it learnt from."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..classifiers import logistic
from ..classifiers.people import person_means
from ..records import DetectorSettings, Floats, Groups, Ints, MeasuredTrial, MeasuredVisit, ModelSummary, Protocol
from .cautions import Circumstances
from .scope import Scope
from .streams import Stream

if TYPE_CHECKING:
    from .evaluation import Evaluation


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Every training trial's log-odds from the folds that did not see its person.

    `log_odds` is (streams, repeats, trials), NaN where a repeat did not test that person. `person` gives each trial's
    place in `ids`, and `folds` is (repeats, people), -1 for not tested.
    """

    ids: tuple[str, ...]
    is_case: Ints
    fingerprints: tuple[str, ...]
    person: Ints
    folds: Ints
    log_odds: Floats

    @cached_property
    def rows(self) -> dict[str, int]:
        return {mark: row for row, mark in enumerate(self.fingerprints)}


def held_out_probabilities(log_odds: Floats, person: Ints) -> Floats:
    """From (streams, repeats, trials) to (streams, repeats, people)."""
    return logistic(np.apply_along_axis(person_means, -1, log_odds, person))


@dataclass(frozen=True, eq=False)
class Model:
    """The first three streams are the fused ones, in the order of VIEWS. `path` and `id` come with loading."""

    streams: tuple[Stream, ...]
    scope: Scope
    protocol: Protocol
    settings: DetectorSettings
    circumstances: Circumstances
    held_out: HeldOut
    evaluation: "Evaluation"
    path: Path = Path()
    id: str = ""

    @property
    def groups(self) -> Groups:
        return self.evaluation.groups

    @property
    def participants(self) -> tuple[str, ...]:
        return self.held_out.ids

    @property
    def people(self) -> Mapping[str, frozenset[str]]:
        """The fingerprints of each training participant's trials."""
        marks, person = np.array(self.held_out.fingerprints), self.held_out.person
        return {id: frozenset(marks[person == number].tolist()) for number, id in enumerate(self.participants)}

    @property
    def summary(self) -> ModelSummary:
        n_cases, fused = int(self.held_out.is_case.sum()), self.evaluation.fused
        counts = len(self.participants) - n_cases, n_cases
        return ModelSummary(
            self.id, self.evaluation.simulated, *counts, fused.auc, fused.sensitivity, fused.specificity
        )

    def usable(self, visit: MeasuredVisit, demonstrate: bool = False) -> tuple[list[MeasuredTrial], dict[str, str]]:
        """The trials of gaze that the model scores, and the reason for each stimulus that it leaves aside."""
        used, skipped = self.scope.sort(visit, any_stimulus=demonstrate and self.only_demonstrates(visit))
        return [trial for trial in used.values() if isinstance(trial, MeasuredTrial)], skipped

    def only_demonstrates(self, visit: MeasuredVisit) -> bool:
        """Whether this is a model of simulated people and a real person's visit."""
        return self.evaluation.simulated and not visit.visit.simulated
