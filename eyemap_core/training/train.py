"""From a cohort to a bundle."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ..records import Bools, Cohort, Floats, Geometry, Progress, age_of, no_progress
from ..scoring import Model, fuse
from ..scoring.bundle import check_replaceable, save_model
from ..scoring.cautions import Circumstances
from ..scoring.evaluation import Evaluation, Permutation
from ..scoring.model import HeldOut, held_out_probabilities
from ..scoring.reference import Reference
from ..scoring.streams import Stream
from .candidates import Slot, slots_for
from .card import model_card
from .checking import Checked, check
from .curves import training_curve
from .evaluation import OutOfFold, evaluate, permutation_test
from .selection import Selection
from .settings import TrainingSettings
from .validation import OnEpoch, Validated, scheme_words, validate
from .workers import Workers, workers_for


def train(
    cohort: Cohort | Checked,
    folder: Path | str,
    settings: TrainingSettings = TrainingSettings(),
    progress: Progress = no_progress,
    on_epoch: OnEpoch | None = None,
    *,
    geometry: Geometry = Geometry(),
) -> Evaluation:
    """Cross-validate, fit on everyone, and write the bundle. What `check` gave saves measuring the cohort again."""
    check_replaceable(Path(folder))
    with workers_for(settings, progress) as workers:
        checked = cohort if isinstance(cohort, Checked) else check(cohort, settings, progress, geometry=geometry)
        checked = replace(checked, audit=checked.audit.enforce(settings.override_confounds))
        selection = checked.selection
        slots = slots_for(selection, settings, progress)
        validated = validate(slots, selection.is_case, settings, workers, on_epoch)
        evaluation = _evaluation(checked, slots, validated, settings, workers)
    model = Model(
        tuple(_streams(slots, validated, selection)),
        selection.scope,
        checked.protocol,
        selection.members[0].visits[0].settings,
        Circumstances.of([age_of(each.participant.details) for each in selection.members], selection.gaze_trials),
        _held_out(selection, validated),
        evaluation,
    )
    finals = zip(slots, validated.final, strict=True)
    chosen = {f"final {slot.view}": choice.words for slot, (choice, _) in finals if slot.weight}
    card = model_card(evaluation, checked.protocol, settings.described() | chosen)
    save_model(model, _reference(selection), card, Path(folder))
    return evaluation


def _streams(slots: Sequence[Slot], validated: Validated, selection: Selection) -> Iterator[Stream]:
    for slot, (choice, outcome) in zip(slots, validated.final, strict=True):
        assert outcome.fitted
        each = choice.candidate
        yield Stream(each.form, each.title, slot.weight, selection.scope.keys, outcome.fitted, each.trunk)


def _held_out(selection: Selection, validated: Validated) -> HeldOut:
    ids = tuple(each.participant.id for each in selection.members)
    marks = tuple(mark for each in selection.members for mark in each.fingerprints)
    return HeldOut(ids, selection.is_case.astype(int), marks, selection.person, validated.folds, validated.log_odds)


def _reference(selection: Selection) -> Reference:
    controls = [each for each in selection.members if not (each.participant.is_case or selection.scope.pictures)]
    return Reference.of((each.participant, each.usable_visits) for each in controls)


def _evaluation(
    checked: Checked, slots: Sequence[Slot], validated: Validated, settings: TrainingSettings, workers: Workers
) -> Evaluation:
    selection = checked.selection
    probabilities = held_out_probabilities(validated.log_odds, selection.person)
    streams = {slot.stream: each for slot, each in zip(slots, probabilities, strict=True)}
    fused = fuse(probabilities, [slot.weight for slot in slots])
    finals = {slot.stream.key: final for slot, final in zip(slots, validated.final, strict=True)}
    return evaluate(
        checked.profiles,
        OutOfFold(validated.folds, streams, fused, scheme_words(settings)),
        checked.audit,
        checked.groups,
        seed=settings.seed,
        simulated=any(trial.trial.recording.simulated for trial in selection.gaze_trials),
        curves={key: training_curve(*each, selection.is_case, settings.seed, workers) for key, each in finals.items()},
        searches={key: choice.search for key, (choice, _) in finals.items() if choice.search},
        permutation=_permutation(selection, [slot for slot in slots if slot.weight], settings, workers),
        left_out=selection.left_out,
    )


def _permutation(
    selection: Selection, slots: Sequence[Slot], settings: TrainingSettings, workers: Workers
) -> Permutation | None:
    def rerun(labels: Bools) -> Floats:
        log_odds = validate(slots, labels, settings, replace(workers, progress=no_progress), final=False).log_odds
        return fuse(held_out_probabilities(log_odds, selection.person), [slot.weight for slot in slots])

    if not settings.permutations:
        return None
    return permutation_test(rerun, selection.is_case, settings.permutations, settings.seed, workers.progress)
