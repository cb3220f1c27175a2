"""Training curves: by epoch for a network, by the number of training people otherwise."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from ..classifiers.people import deal_folds, person_means
from ..records import Bools
from ..scoring.evaluation import Curve
from .fitting import Fit, Outcome
from .history import History, fitness
from .tuning import Choice
from .workers import Workers

_SHARES = (0.25, 0.5, 0.75, 1.0)
_FOLDS = 3
_FEWEST_IN_A_GROUP = 3


def training_curve(choice: Choice, final: Outcome, is_case: Bools, seed: int, workers: Workers) -> Curve:
    """A network's final fit by epoch. Otherwise fits on more and more people, averaged over one set of folds."""
    if final.history:
        return _curve("epoch", range(1, len(final.history) + 1), final.history)
    rng, table = np.random.default_rng(seed), choice.candidate.table
    folds = deal_folds(is_case, _FOLDS, rng)
    tests = [folds == fold for _ in _SHARES for fold in range(_FOLDS)]
    trains = [_some(~test, is_case, share, rng) for test, share in zip(tests, np.repeat(_SHARES, _FOLDS), strict=True)]
    fits = [Fit(table, choice.parameters, is_case, train, np.ones_like(train), seed) for train in trains]
    points = []
    for outcome, train, test in zip(workers.run("Learning curves", fits), trains, tests, strict=True):
        log_odds = person_means(outcome.log_odds, table.person)
        points.append([train.sum(), *fitness(log_odds[train], is_case[train]), *fitness(log_odds[test], is_case[test])])
    means = np.reshape(points, (len(_SHARES), _FOLDS, -1)).mean(axis=1)
    return _curve("training people", means[:, 0].round().tolist(), means[:, 1:].tolist())


def _some(people: Bools, is_case: Bools, share: float, rng: np.random.Generator) -> Bools:
    """That share of each group among `people`."""
    chosen = np.zeros(len(people), bool)
    for group in (np.flatnonzero(people & is_case), np.flatnonzero(people & ~is_case)):
        chosen[rng.permutation(group)[: max(round(share * len(group)), _FEWEST_IN_A_GROUP)]] = True
    return chosen


def _curve(axis: Literal["epoch", "training people"], steps: Sequence[float], history: History) -> Curve:
    train_loss, train_accuracy, validation_loss, validation_accuracy = zip(*history, strict=True)
    return Curve(
        axis=axis,
        steps=tuple(steps),
        train_loss=train_loss,
        validation_loss=validation_loss,
        train_accuracy=train_accuracy,
        validation_accuracy=validation_accuracy,
    )
