"""The one loop that cross-validates every classifier by participant, and then fits it on everyone."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..classifiers.people import deal_folds, person_means
from ..records import Bools, Floats, Ints
from ..scoring.evaluation import Curve
from .candidates import Slot
from .curves import curve_of, fitness
from .fitting import Fit, Outcome
from .settings import TrainingSettings
from .tuning import Choice, Chooser, choose_all
from .workers import Workers

OnEpoch = Callable[[str, int, float, float], None]
"""Called with the stream's key, the epoch, and the training and validation loss, as each fit comes back."""

_PAPER_RUNS, _PAPER_PARTS = 3, 5
_CURVE_SHARES = (0.25, 0.5, 0.75, 1.0)
_CURVE_FOLDS = 3
_FEWEST_FOR_A_CURVE = 3


@dataclass(frozen=True, eq=False)
class Validated:
    """`folds` is (repeats, people) and `log_odds` (streams, repeats, trials). `final` is each stream's last fit."""

    folds: Ints
    log_odds: Floats
    final: list[tuple[Choice, Outcome]]


def scheme_words(settings: TrainingSettings) -> str:
    if settings.scheme == "paper":
        return "The paper's three stratified 80/20 runs, split by participant"
    repeats = f"{settings.repeats} repeat{'s' * (settings.repeats > 1)}"
    return f"Stratified {settings.folds}-fold cross-validation by participant, {repeats}"


def outer_folds(is_case: Bools, settings: TrainingSettings) -> Ints:
    """Each person's test fold in each repeat, or -1."""
    rng = np.random.default_rng(settings.seed)
    if settings.scheme == "paper":
        return np.array([np.where(deal_folds(is_case, _PAPER_PARTS, rng), -1, 0) for _ in range(_PAPER_RUNS)])
    return np.array([deal_folds(is_case, settings.folds, rng) for _ in range(settings.repeats)])


def validate(
    slots: Sequence[Slot],
    is_case: Bools,
    settings: TrainingSettings,
    workers: Workers,
    on_epoch: OnEpoch | None = None,
    final: bool = True,
) -> Validated:
    folds = outer_folds(is_case, settings)
    # The final fit is one more split, in which nobody is held out.
    splits = [(-1, np.zeros(len(is_case), bool))] * final
    splits += [(repeat, row == fold) for repeat, row in enumerate(folds) for fold in range(row.max() + 1)]
    seeds = np.random.default_rng(settings.seed).integers(2**31, size=len(splits)).tolist()
    jobs = list(itertools.product(enumerate(slots), zip(splits, seeds, strict=True)))
    choices = choose_all(
        [Chooser(is_case, ~test, settings, seed).steps(s) for (_, s), ((_, test), seed) in jobs], workers
    )
    fits = [
        Fit(
            each.candidate.table, each.parameters, is_case & ~test, ~test, test, seed, settings.max_epochs, export=r < 0
        )
        for each, (_, ((r, test), seed)) in zip(choices, jobs, strict=True)
    ]
    log_odds = np.full((len(slots), len(folds), len(fits[0].table.person)), np.nan)
    finals = []
    for outcome, choice, ((number, slot), ((repeat, _), _)) in zip(
        workers.run("Training", fits), choices, jobs, strict=True
    ):
        if repeat < 0:
            finals.append((choice, outcome))
        else:
            log_odds[number, repeat] = np.fmax(log_odds[number, repeat], outcome.log_odds)
        for epoch, (train_loss, _, validation_loss, _) in enumerate(outcome.history, 1):
            if on_epoch:
                on_epoch(slot.stream.key, epoch, train_loss, validation_loss)
    return Validated(folds, log_odds, finals)


def training_curve(
    choice: Choice, final: Outcome, is_case: Bools, settings: TrainingSettings, workers: Workers
) -> Curve:
    """A network's final fit by epoch. Otherwise fits on more and more people, averaged over one set of folds."""
    if final.history:
        return curve_of("epoch", range(1, len(final.history) + 1), final.history)
    rng, table = np.random.default_rng(settings.seed), choice.candidate.table
    folds, everyone = deal_folds(is_case, _CURVE_FOLDS, rng), np.ones(len(is_case), bool)
    template = Fit(table, choice.parameters, is_case, everyone, everyone, settings.seed, settings.max_epochs)
    parts = [(share, folds == fold) for share in _CURVE_SHARES for fold in range(_CURVE_FOLDS)]
    fits = [replace(template, train=_some(~test, is_case, share, rng)) for share, test in parts]
    points = []
    for outcome, fit, (_, test) in zip(workers.run("Learning curves", fits), fits, parts, strict=True):
        log_odds = person_means(outcome.log_odds, table.person)
        points.append([fit.train.sum(), *(v for on in (fit.train, test) for v in fitness(log_odds[on], is_case[on]))])
    means = np.reshape(points, (len(_CURVE_SHARES), _CURVE_FOLDS, -1)).mean(axis=1)
    return curve_of("training people", means[:, 0].round().tolist(), means[:, 1:].tolist())


def _some(people: Bools, is_case: Bools, share: float, rng: np.random.Generator) -> Bools:
    """That share of each group among `people`."""
    chosen = np.zeros(len(people), bool)
    for group in (np.flatnonzero(people & is_case), np.flatnonzero(people & ~is_case)):
        chosen[rng.permutation(group)[: max(round(share * len(group)), _FEWEST_FOR_A_CURVE)]] = True
    return chosen
