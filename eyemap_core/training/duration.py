"""A rough idea of how long a training will take, before it starts."""

import math

from ..records import VIEWS
from .pairings import CLASSIFIERS, Pairing
from .settings import TrainingSettings
from .workers import worker_count

# Rough seconds of one processor core: for a fit on 100 trials, and to pass 100 pictures through a frozen trunk.
FIT_S = {"svm": 0.05, "knn": 0.02, "ann": 2, "cnn": 0.8, "vnet": 0.3, "vgg16": 120, "resnet50": 50, "alexnet": 120}
TRUNK_S = {"vgg16": 40, "resnet50": 15}
START_S = 15
# An epoch draws only so many trials; further ones add to the validation alone.
EPOCH_TRIALS, BEYOND_AN_EPOCH = 256, 0.15


def expected_seconds(settings: TrainingSettings, n_trials: int) -> float:
    """Only a guide: computers and early stopping vary."""
    splits = 1 + (3 if settings.scheme == "paper" else settings.folds * settings.repeats)
    fused = sum(_split_s(settings.candidates(view), settings) for view in VIEWS)
    further = sum(_split_s((each,), settings) for each in settings.further)
    trunks = sum(TRUNK_S.get(each.classifier, 0) for each in (*settings.fused, *settings.further))
    fitted = min(n_trials, EPOCH_TRIALS) + BEYOND_AN_EPOCH * max(n_trials - EPOCH_TRIALS, 0)
    work_s = (splits * (fused * (1 + settings.permutations) + further) * fitted + trunks * n_trials) / 100
    return START_S + work_s / worker_count(settings.workers)


def _split_s(candidates: tuple[Pairing, ...], settings: TrainingSettings) -> float:
    """Choosing among the candidates, tuning the one chosen, and fitting it."""
    costs = [FIT_S[each.classifier] for each in candidates]
    choosing = sum(costs) * settings.inner_folds if len(costs) > 1 else 0
    fitting = [
        cost * (1 + settings.inner_folds * _trials(each, settings))
        for each, cost in zip(candidates, costs, strict=True)
    ]
    return choosing + sum(fitting) / len(fitting)


def _trials(pairing: Pairing, settings: TrainingSettings) -> int:
    ranges = CLASSIFIERS[pairing.classifier].ranges
    if settings.tuning == "none" or not ranges:
        return 0
    return settings.trials if settings.tuning == "tpe" else math.prod(len(each.grid) for each in ranges.values())


def duration_words(seconds: float) -> str:
    """As a range, so that nobody sets a clock by it."""
    unit, size_s = ("hours", 3600) if seconds > 2 * 3600 else ("minutes", 60)
    low, high = round(seconds / size_s / 2), math.ceil(2 * seconds / size_s)
    return f"{low} to {high} {unit}" if low else f"up to {max(high, 2)} {unit}"
