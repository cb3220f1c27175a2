"""From a cohort to a bundle."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..records import Bools, Cohort, Floats, Geometry, Pictures, Progress, no_progress
from ..scoring import Model, fuse
from ..scoring.bundle import check_replaceable, save_model
from ..scoring.cautions import Circumstances
from ..scoring.evaluation import Evaluation, Permutation
from ..scoring.model import HeldOut, held_out_probabilities
from ..scoring.reference import Reference, age_of
from ..scoring.streams import Stream
from .audit import Audit, Profile, audit, profile_of
from .candidates import Slot, slots_for
from .card import model_card
from .evaluation import OutOfFold, evaluate, permutation_test
from .selection import Member, Selection, bundle_protocol, select
from .settings import TrainingSettings
from .validation import OnEpoch, Validated, scheme_words, training_curve, validate
from .workers import Workers


@dataclass(frozen=True, eq=False)
class Checked:
    """A cohort as training would take it: who is in, who is left out and why, and the leak audit."""

    selection: Selection
    profiles: tuple[Profile, ...]
    audit: Audit


def check(
    cohort: Cohort,
    settings: TrainingSettings = TrainingSettings(),
    progress: Progress = no_progress,
    *,
    geometry: Geometry = Geometry(),
) -> Checked:
    selection = select(cohort, settings.detector, geometry, progress)
    profiles = tuple(map(_profile, selection.members))
    return Checked(selection, profiles, audit(profiles, cohort.groups))


def train(
    cohort: Cohort,
    folder: Path | str,
    settings: TrainingSettings = TrainingSettings(),
    progress: Progress = no_progress,
    on_epoch: OnEpoch | None = None,
    *,
    geometry: Geometry = Geometry(),
    checked: Checked | None = None,
) -> Evaluation:
    """Cross-validate, fit on everyone, and write the bundle. `checked` saves measuring the cohort again."""
    folder = Path(folder)
    check_replaceable(folder)
    checked = checked or check(cohort, settings, progress, geometry=geometry)
    checked = replace(checked, audit=checked.audit.enforce(settings.override_confounds))
    selection, workers = checked.selection, Workers(settings.workers, progress)
    slots = slots_for(selection, settings, progress)
    validated = validate(slots, selection.is_case, settings, workers, on_epoch)
    evaluation = _evaluation(cohort, checked, slots, validated, settings, workers)
    members, protocol = selection.members, bundle_protocol(selection, cohort.protocol, geometry)
    ids, marks = tuple(each.participant.id for each in members), tuple(m for each in members for m in each.fingerprints)
    model = Model(
        _streams(slots, validated, selection),
        selection.scope,
        protocol,
        settings.detector,
        Circumstances.of([age_of(each.participant.details) for each in members], selection.gaze_trials),
        HeldOut(ids, selection.is_case.astype(int), marks, selection.person, validated.folds, validated.log_odds),
        evaluation,
    )
    controls = [each for each in members if not (each.participant.is_case or selection.scope.pictures)]
    reference = Reference.of((each.participant, each.usable_visits) for each in controls)
    final = {f"final {slot.view}": choice.words for slot, (choice, _) in zip(slots[:3], validated.final, strict=False)}
    save_model(model, reference, model_card(evaluation, protocol, settings.described() | final), folder)
    return evaluation


def _profile(member: Member) -> Profile:
    participant, first = member.participant, member.trials[0]
    if not isinstance(first, Pictures):
        return profile_of(participant, [visit for visit in member.visits if visit.trials])
    sizes = [size for trial in member.trials if isinstance(trial, Pictures) for size in trial.sizes_px.values()]
    width_px, height_px = np.mean(sizes, axis=0).tolist()
    sources: dict[str, str | float] = {"picture width": width_px, "picture height": height_px}
    sources["picture size"] = " and ".join(sorted({"{} × {}".format(*size) for size in sizes}))
    return Profile(
        participant.id, bool(participant.is_case), participant.details, sources, frozenset(member.fingerprints)
    )


def _streams(slots: Sequence[Slot], validated: Validated, selection: Selection) -> tuple[Stream, ...]:
    streams = []
    for slot, (choice, outcome) in zip(slots, validated.final, strict=True):
        assert outcome.fitted
        each = choice.candidate
        streams.append(Stream(each.form, each.title, slot.weight, selection.scope.keys, outcome.fitted, each.trunk))
    return tuple(streams)


def _evaluation(
    cohort: Cohort,
    checked: Checked,
    slots: Sequence[Slot],
    validated: Validated,
    settings: TrainingSettings,
    workers: Workers,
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
        cohort.groups,
        seed=settings.seed,
        simulated=any(trial.trial.recording.simulated for trial in selection.gaze_trials),
        curves={key: training_curve(*final, selection.is_case, settings, workers) for key, final in finals.items()},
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
