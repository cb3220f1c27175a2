"""Whether a loaded model's parts fit together. Digests show damage, but not a bundle that was edited with them."""

from collections.abc import Iterable
from dataclasses import astuple

import numpy as np

from ...classifiers import Neighbours, RbfMachine
from ...records import VIEWS
from ..evaluation import FUSED, Evaluation
from ..model import HeldOut, Model
from ..streams import Stream

_LARGEST = 1e12


def check_whole(model: Model) -> None:
    """Raises a ValueError that names the part at fault. Every stream is run once."""
    streams, scope, held_out, evaluation = model.streams, model.scope, model.held_out, model.evaluation
    fused, others = streams[: len(VIEWS)], streams[len(VIEWS) :]
    conditions = {
        "streams": tuple(each.view for each in fused) == VIEWS and all(map(_has_sound_numbers, streams)),
        "weights": any(each.weight for each in fused)
        and not any(each.weight for each in others)
        and [each.weight for each in streams] == [each.weight for each in evaluation.streams],
        "evaluation": _has_every_result(evaluation) and {each.id for each in evaluation.people} <= set(held_out.ids),
        "held-out scores": _covers_everyone(held_out) and len(held_out.log_odds) == len(streams),
        "detector settings": all(0 < each < _LARGEST for each in astuple(model.settings)[1:]),
        "stimuli": bool(scope.stimuli)
        and all(len(each.fitted.scaler.centres) == len(scope.stimuli) + 1 for each in streams if each.fitted.scaler),
        "inputs": all(each.typical("").shape == each.form.shape(scope.pictures) for each in streams),
    }
    if failed := [name for name, holds in conditions.items() if not holds]:
        raise ValueError(failed[0])
    for stream in streams:
        if not np.isfinite(stream.log_odds(stream.typical("")[None], [""])).all():
            raise ValueError(f"{stream.classifier} gives no number")


def _has_sound_numbers(stream: Stream) -> bool:
    decider, scaler = stream.fitted.decider, stream.fitted.scaler
    arrays = [np.array([stream.weight, *astuple(stream.fitted.calibration)])]
    arrays += [
        each for part in (decider, scaler) if part for each in vars(part).values() if isinstance(each, np.ndarray)
    ]
    if not all(each.dtype in (np.float32, np.float64) and (np.abs(each) < _LARGEST).all() for each in arrays):
        return False
    if isinstance(decider, RbfMachine):
        is_shaped = decider.gamma.shape == decider.intercept.shape == (1,) and decider.coefficients.ndim == 1
        return is_shaped and len(decider.coefficients) > 0 and decider.gamma[0] > 0
    if isinstance(decider, Neighbours):
        return decider.votes.shape == (len(decider.rows),) and bool(decider.votes.all()) and decider.k[0] >= 1
    return True


def _are_shares(values: Iterable[float]) -> bool:
    return all(0 <= round(each, 9) <= 1 for each in values)


def _has_every_result(evaluation: Evaluation) -> bool:
    needed = {FUSED, *(each.key for each in evaluation.streams), *evaluation.curves, *evaluation.searches}
    return needed <= set(evaluation.results) and all(
        len(result.probabilities) == len(evaluation.people)
        and _are_shares(result.probabilities)
        and all(_are_shares(astuple(each)) for each in (result.auc, result.sensitivity, result.specificity))
        for result in evaluation.results.values()
    )


def _covers_everyone(held_out: HeldOut) -> bool:
    n_people, n_trials = len(held_out.ids), len(held_out.fingerprints)
    return (
        held_out.is_case.shape == held_out.folds.shape[1:] == (len(set(held_out.ids)),) == (n_people,)
        and set(held_out.is_case.tolist()) == {0, 1}
        and held_out.person.shape == (n_trials,)
        and held_out.person.dtype.kind == held_out.folds.dtype.kind == "i"
        and np.array_equal(np.unique(held_out.person), np.arange(n_people))
        and held_out.log_odds.shape[1:] == (len(held_out.folds), n_trials)
        and len(held_out.folds) > 0
        and not (np.abs(held_out.log_odds.astype(float)) > _LARGEST).any()
    )
