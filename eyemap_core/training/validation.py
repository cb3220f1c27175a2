"""The one loop that cross-validates every classifier by participant, and then fits it on everyone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..classifiers.people import deal_folds
from ..records import Bools, Floats, Ints, counted
from .candidates import Slot
from .fitting import Fit, Outcome
from .settings import TrainingSettings
from .tuning import Choice, Chooser, choose_all
from .workers import Workers

OnEpoch = Callable[[str, int, float, float], None]
"""Called with the stream's key, the epoch, and the training and validation loss, as each fit comes back."""

_PAPER_RUNS, _PAPER_PARTS = 3, 5


@dataclass(frozen=True, eq=False)
class Validated:
    """`folds` is (repeats, people) and `log_odds` (streams, repeats, trials). `final` is each stream's last fit."""

    folds: Ints
    log_odds: Floats
    final: list[tuple[Choice, Outcome]]


def scheme_words(settings: TrainingSettings) -> str:
    if settings.scheme == "paper":
        return "The paper's three stratified 80/20 runs, split by participant"
    return f"Stratified {settings.folds}-fold cross-validation by participant, {counted(settings.repeats, 'repeat')}"


def outer_folds(is_case: Bools, settings: TrainingSettings) -> Ints:
    """Each person's test fold in each repeat, or -1."""
    rng = np.random.default_rng(settings.seed)
    if settings.scheme == "paper":
        return np.array([np.where(deal_folds(is_case, _PAPER_PARTS, rng), -1, 0) for _ in range(_PAPER_RUNS)])
    return np.array([deal_folds(is_case, settings.folds, rng) for _ in range(settings.repeats)])


@dataclass(frozen=True, eq=False)
class _Job:
    """One stream on one split. The final fit is one more split, in which nobody is held out and `repeat` is None."""

    stream: int
    repeat: int | None
    test: Bools
    seed: int

    def fit(self, choice: Choice, is_case: Bools, max_epochs: int | None) -> Fit:
        table, train = choice.candidate.table, ~self.test
        export = self.repeat is None
        return Fit(table, choice.parameters, is_case & train, train, self.test, self.seed, max_epochs, export=export)


def _jobs(n_streams: int, folds: Ints, seed: int, final: bool) -> list[_Job]:
    splits: list[tuple[int | None, Bools]] = [(None, np.zeros(folds.shape[1], bool))] if final else []
    splits += [(repeat, row == fold) for repeat, row in enumerate(folds) for fold in range(row.max() + 1)]
    seeds = np.random.default_rng(seed).integers(2**31, size=len(splits)).tolist()
    return [_Job(stream, *split, own) for stream in range(n_streams) for split, own in zip(splits, seeds, strict=True)]


def validate(
    slots: Sequence[Slot],
    is_case: Bools,
    settings: TrainingSettings,
    workers: Workers,
    on_epoch: OnEpoch | None = None,
    final: bool = True,
) -> Validated:
    folds = outer_folds(is_case, settings)
    jobs = _jobs(len(slots), folds, settings.seed, final)
    searches = [Chooser(is_case, ~job.test, settings, job.seed).steps(slots[job.stream]) for job in jobs]
    choices = choose_all(searches, workers)
    fits = [job.fit(choice, is_case, settings.max_epochs) for job, choice in zip(jobs, choices, strict=True)]
    log_odds = np.full((len(slots), len(folds), len(fits[0].table.person)), np.nan)
    finals = []
    for outcome, job, choice in zip(workers.run("Training", fits), jobs, choices, strict=True):
        if job.repeat is None:
            finals.append((choice, outcome))
        else:
            log_odds[job.stream, job.repeat] = np.fmax(log_odds[job.stream, job.repeat], outcome.log_odds)
        for epoch, (train_loss, _, validation_loss, _) in enumerate(outcome.history, 1):
            if on_epoch:
                on_epoch(slots[job.stream].stream.key, epoch, train_loss, validation_loss)
    return Validated(folds, log_odds, finals)
