"""Each pairing with its inputs, made once and then shared by every fold, epoch and tuning trial."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np

from ..classifiers import LiteNetwork
from ..records import VIEWS, CohortError, Floats, Progress, View, stimulus_key
from ..scoring.evaluation import StreamName
from ..views import AnyTrial, Form, stimulus_name
from .fitting import Table
from .imagenet import weights_file
from .pairings import CLASSIFIERS, Family, Input, Pairing, form_kind
from .selection import Selection
from .settings import TrainingSettings
from .workers import worker_count

CHOSEN_IN_FOLDS = "chosen in each fold"
_PICTURES_AT_ONCE = 8


@dataclass(frozen=True, eq=False)
class Candidate:
    title: str
    family: Family
    form: Form
    table: Table
    trunk: LiteNetwork | None = None


@dataclass(frozen=True, eq=False)
class Slot:
    """One of a model's streams, with the candidates for it."""

    view: View
    weight: float
    candidates: tuple[Candidate, ...]

    @property
    def stream(self) -> StreamName:
        """As the evaluation names it."""
        title = self.candidates[0].title if len(self.candidates) == 1 else CHOSEN_IN_FOLDS
        return StreamName(view=self.view, classifier=title, weight=self.weight)


def slots_for(selection: Selection, settings: TrainingSettings, progress: Progress) -> list[Slot]:
    """The three fused streams, then the further ones. A pairing that is named twice counts once."""
    maker = _Maker(selection, settings, progress)
    slots = [
        Slot(
            view, weight / sum(settings.weights), tuple(dict.fromkeys(map(maker.candidate, settings.candidates(view))))
        )
        for view, weight in zip(VIEWS, settings.weights, strict=True)
    ]
    for pairing in settings.further:
        if all(slot.candidates != (maker.candidate(pairing),) for slot in slots):
            slots.append(Slot(pairing.view, 0.0, (maker.candidate(pairing),)))
    return slots


@dataclass
class _Maker:
    selection: Selection
    settings: TrainingSettings
    progress: Progress
    _candidates: dict[tuple[View, str, Input], Candidate] = field(default_factory=dict)
    _inputs: dict[Form, Floats] = field(default_factory=dict)

    def candidate(self, pairing: Pairing) -> Candidate:
        of_pictures = self.selection.scope.pictures
        input = pairing.taken_as(of_pictures)
        if input not in pairing.inputs(of_pictures):
            raise CohortError(f"{pairing} needs recordings, and this cohort holds pictures. Leave out ':{input}'.")
        key = pairing.view, pairing.classifier, input
        if key not in self._candidates:
            self._candidates[key] = self._new(pairing, input)
        return self._candidates[key]

    def _new(self, pairing: Pairing, input: Input) -> Candidate:
        family, name, scope = CLASSIFIERS[pairing.classifier], str(pairing.classifier), self.selection.scope
        title = family.title if input == pairing.inputs(scope.pictures)[0] else f"{family.title} ({input})"
        reads_measures = input == "measures" or (pairing.view, input) == ("aoi", "image")
        form = Form(pairing.view, form_kind(input), scope.measures if reads_measures else ())
        if name == "alexnet" and not self.settings.alexnet_weights:
            name, title = "alexnet-whole", "AlexNet (from scratch)"
        elif form.kind == "picture":
            name = "embedding" if input == "embedding" else name
            trunk, block = self._pretrained(name, form)
            return Candidate(title, family, form, self._table(name, self._through(trunk, form, title), block), trunk)
        if form not in self._inputs:
            self._inputs[form] = np.array([form.of(trial) for trial in self.selection.trials])
        return Candidate(title, family, form, self._table(name, self._inputs[form], {}))

    def _table(self, learner: str, inputs: Floats, pretrained: Mapping[str, Floats]) -> Table:
        numbers = {key: number for number, key in enumerate(self.selection.scope.keys)}
        stimulus = np.array([numbers[stimulus_key(stimulus_name(trial))] for trial in self.selection.trials])
        return Table(learner, inputs, stimulus, self.selection.person, pretrained)

    def _pretrained(self, name: str, form: Form) -> tuple[LiteNetwork, dict[str, Floats]]:
        self.progress("Loading ImageNet weights", 0, 1)
        path = self.settings.alexnet_weights if name == "alexnet" else None
        path = path or weights_file("resnet50" if name == "embedding" else name, self.settings.imagenet_folder)
        from .networks.transfer import split

        parts = split(name, path, form.shape(self.selection.scope.pictures))
        self.progress("Loading ImageNet weights", 1, 1)
        return parts

    def _through(self, trunk: LiteNetwork, form: Form, title: str) -> Floats:
        """The frozen trunk's output for every trial."""

        def run(trials: list[AnyTrial]) -> Floats:
            return LiteNetwork(trunk.content)(np.array([form.of(trial) for trial in trials]))

        trials, outputs = self.selection.trials, []
        chunks = [trials[start : start + _PICTURES_AT_ONCE] for start in range(0, len(trials), _PICTURES_AT_ONCE)]
        with ThreadPoolExecutor(worker_count(self.settings.workers)) as threads:
            for output in threads.map(run, chunks):
                outputs.append(output)
                self.progress(f"Running {title}'s frozen layers", len(outputs), len(chunks))
        return np.concatenate(outputs)
