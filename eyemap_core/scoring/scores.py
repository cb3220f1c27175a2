"""One person's score, from one visit or from several."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..classifiers import logistic
from ..measures import MEASURES
from ..records import (
    Floats,
    Ints,
    MeasuredTrial,
    MeasuredVisit,
    Score,
    StreamScore,
    age_of,
    fingerprint,
    first_few,
)
from ..views import AnyTrial, stimulus_name
from .cautions import Circumstances, disagreement, few_stimuli
from .fusion import fuse
from .model import Model
from .scope import count_stimuli
from .streams import Stream

_NEVER_HELD_OUT = "The model was trained on this recording, and none of its runs held it out."
_NO_NUMBER = "The model gave no number for this recording. Train it again."
_STRANGE = 2.5
"""The root mean square of a visit's standardised measures, which is about one for the training people."""


def score_visit(
    visit: MeasuredVisit, model: Model, *, demonstrate: bool = False, details: Mapping[str, str | float] = {}
) -> Score:
    """`details` may give the person's age. `demonstrate` lets a model of simulated people score a real one."""
    return score_person([visit], model, demonstrate=demonstrate, details=details)


def score_person(
    visits: Sequence[MeasuredVisit], model: Model, *, demonstrate: bool = False, details: Mapping[str, str | float] = {}
) -> Score:
    """One score over all the visits that the model can take."""
    blank = Score(groups=model.groups)
    refusals = [_refusal(visit, model, demonstrate) for visit in visits]
    visits = [visit for visit, refusal in zip(visits, refusals, strict=True) if not refusal]
    if not visits:
        return replace(blank, reason=refusals[0] if refusals else "There is no recording.")
    demonstration = any(map(model.only_demonstrates, visits))
    trials: list[AnyTrial] = []
    skipped: dict[str, str] = {}
    rows = []
    for visit in visits:
        used, left_aside = model.scope.sort(visit, any_stimulus=demonstration)
        trials += used.values()
        skipped |= left_aside
        rows += [model.held_out.rows.get(fingerprint(visit.visit.contents[index]), -1) for index in used]
    blank = replace(blank, skipped=skipped, demonstration=demonstration)
    out_of_fold = max(rows, default=-1) >= 0
    recorded = Circumstances.of([age_of(details)], [each for each in trials if isinstance(each, MeasuredTrial)])
    if not (demonstration and trials):
        reason = model.scope.shortfall(trials, skipped) or _incomparable(model, trials, recorded, out_of_fold)
        if reason:
            return replace(blank, reason=reason)
    log_odds = _log_odds(model, trials, np.array(rows))
    if not log_odds.size:
        return replace(blank, reason=_NEVER_HELD_OUT if out_of_fold else _NO_NUMBER)
    streams = tuple(_stream_score(each, own, trials) for each, own in zip(model.streams, log_odds, strict=True))
    fused = float(fuse([each.probability for each in streams], [each.weight for each in streams]))
    cautions = [] if demonstration else [*disagreement(streams, model.groups), *_cautions(model, trials, recorded)]
    cautions += _seen_before(model, visits, rows)
    return replace(blank, fused=fused, streams=streams, cautions=tuple(cautions), out_of_fold=out_of_fold)


def _refusal(visit: MeasuredVisit, model: Model, demonstrate: bool) -> str:
    if model.scope.pictures != bool(visit.visit.pictures):
        takes, given = ("pictures", "a recording") if model.scope.pictures else ("recordings", "pictures")
        return f"The model was trained on {takes}, and cannot score {given}. Choose another model."
    if model.only_demonstrates(visit) and not demonstrate:
        return "The model was trained on simulated people, so it says nothing about a real person."
    if visit.trials and not visit.quality.usable:
        return " ".join(["The recording is not good enough to score.", *visit.quality.reasons[:1]])
    if visit.trials and visit.settings != model.settings:
        return "The events were detected with other settings than the model's. Analyse the visit again with this model."
    return ""


def _incomparable(model: Model, trials: Sequence[AnyTrial], recorded: Circumstances, out_of_fold: bool) -> str:
    """Why a probability would say more about how this was recorded, or of what, than about the person."""
    # A simulator's lists of fixations are the truth behind its samples, not another detector's work.
    one_detector = model.evaluation.simulated or model.settings.detector == "vendor"
    if not one_detector and (reason := recorded.other_export(model.circumstances)):
        return reason
    if not out_of_fold and any(_strangeness(stream, trials) > _STRANGE for stream in model.streams):
        return (
            "This gaze is far from both of the model's groups, so it resembles neither. Check that the task was the "
            "model's. If it was, the measures show what is unusual."
        )
    return ""


def _log_odds(model: Model, trials: Sequence[AnyTrial], rows: Ints) -> Floats:
    """As (streams, repeats, trials). A training trial, at its row, gets those of the folds that held it out."""
    fresh = [trial for trial, row in zip(trials, rows, strict=True) if row < 0]
    log_odds = model.held_out.log_odds[:, :, rows].astype(float)
    for stream, own in zip(model.streams if fresh else (), log_odds, strict=False):
        own[:, rows < 0] = stream.log_odds(_inputs(stream, fresh), list(map(stimulus_name, fresh)))
    return log_odds[:, np.isfinite(log_odds).all(axis=(0, 2))]


def _inputs(stream: Stream, trials: Sequence[AnyTrial]) -> Floats:
    return np.array([stream.form.of(trial) for trial in trials])


def _stream_score(stream: Stream, log_odds: Floats, trials: Sequence[AnyTrial]) -> StreamScore:
    def probability(columns: Floats) -> float:
        return float(logistic(columns.mean(axis=1)).mean())

    names = np.array([stimulus_name(trial) for trial in trials])
    parts = {name: probability(log_odds[:, names == name]) for name in dict.fromkeys(names.tolist())}
    return StreamScore(stream.view, stream.classifier, probability(log_odds), stream.weight, parts)


def _cautions(model: Model, trials: Sequence[AnyTrial], recorded: Circumstances) -> Iterator[str]:
    if model.evaluation.bar_to_activation:
        yield f"This model should not be used on patients. {model.evaluation.bar_to_activation}"
    yield from recorded.unlike(model.circumstances)
    yield from few_stimuli(count_stimuli(trials), len(model.scope.stimuli))
    if missing := model.scope.unmeasured(trials):
        yield f"The model had to do without: {first_few(MEASURES[key].title.lower() for key in missing)}."


def _seen_before(model: Model, visits: Sequence[MeasuredVisit], rows: Sequence[int]) -> Iterator[str]:
    is_trainee = max(rows) >= 0 or any(each.visit.participant in model.participants for each in visits)
    if is_trainee and min(rows) < 0:
        yield "The model learnt from another recording under this id. If that was this person, it may know them."
    if max(rows) >= 0 and any(each.corrections for each in visits):
        yield "This is the held-out score of the recording as it was trained on, without the corrections."


def _strangeness(stream: Stream, trials: Sequence[AnyTrial]) -> float:
    if stream.form.kind != "measures" or stream.fitted.scaler is None:
        return 0.0
    scaled = stream.fitted.scaler(_inputs(stream, trials), stream.numbered(list(map(stimulus_name, trials))))
    return float(np.sqrt(np.mean(scaled**2)))
