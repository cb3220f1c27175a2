"""Choosing a classifier and its parameters, by cross-validation among one fold's training people alone."""

import itertools
import warnings
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..classifiers.people import deal_folds, person_means
from ..records import Bools, Floats
from ..scoring.evaluation import Search
from .candidates import Candidate, Slot
from .evaluation.auc import Ranking
from .fitting import Fit, Outcome
from .pairings import Parameters, Range
from .settings import TrainingSettings
from .workers import Workers

_TRIALS_AT_ONCE = 4
"""Fixed, so that TPE's course does not depend on the number of workers."""
_METHODS = {"grid": "Grid search", "tpe": "Optuna TPE"}
_METRICS = {"f1": "F1", "auc": "AUC"}


@dataclass(frozen=True, eq=False)
class Choice:
    candidate: Candidate
    parameters: Parameters
    search: Search | None = None

    @property
    def words(self) -> str:
        return ", ".join([self.candidate.title, *(f"{name} {value:.3g}" for name, value in self.parameters.items())])


Steps = Generator[list[Fit], list[Outcome], Choice]
"""Asks for fits, round by round, and ends with a choice."""


@dataclass(frozen=True, eq=False)
class Chooser:
    """Sees the labels of the `train` people and of nobody else."""

    is_case: Bools
    train: Bools
    settings: TrainingSettings
    seed: int

    def steps(self, slot: Slot) -> Steps:
        """The best candidate at its usual parameters, and then its best parameters."""
        choices = [Choice(each, each.family.defaults) for each in slot.candidates]
        choice = choices[int(np.argmax((yield from self._values(choices))))] if len(choices) > 1 else choices[0]
        if self.settings.tuning == "none" or not choice.candidate.family.ranges:
            return choice
        return (yield from self._tuned(choice.candidate))

    def _tuned(self, candidate: Candidate) -> Steps:
        import optuna

        optuna.logging.set_verbosity(optuna.logging.ERROR)
        ranges, is_grid = candidate.family.ranges, self.settings.tuning == "grid"
        sampler = optuna.samplers.TPESampler(n_startup_trials=_TRIALS_AT_ONCE, seed=self.seed)
        study = optuna.create_study(direction="maximize", sampler=sampler)
        grid = [dict(zip(ranges, each, strict=True)) for each in itertools.product(*(r.grid for r in ranges.values()))]
        for parameters in grid if is_grid else [candidate.family.defaults]:
            study.enqueue_trial(parameters)
        total, at_once = (len(grid), len(grid)) if is_grid else (self.settings.trials, _TRIALS_AT_ONCE)
        for done in range(0, total, at_once):
            trials = [study.ask(_distributions(ranges)) for _ in range(min(at_once, total - done))]
            values = yield from self._values([Choice(candidate, trial.params) for trial in trials])
            for trial, value in zip(trials, values, strict=True):
                study.tell(trial, value)
        values = [trial.value or 0.0 for trial in study.trials]
        with warnings.catch_warnings(action="ignore"):
            importance = optuna.importance.get_param_importances(study) if len(set(values)) > 1 else {}
        search = Search(
            method=_METHODS[self.settings.tuning],
            metric=_METRICS[self.settings.metric],
            trials=tuple(dict(trial.params) for trial in study.trials),
            values=tuple(values),
            importance=importance,
        )
        return Choice(candidate, study.best_params, search)

    def _values(self, choices: Sequence[Choice]) -> Generator[list[Fit], list[Outcome], list[float]]:
        labels, settings = self.is_case & self.train, self.settings
        folds = np.full(len(labels), -1)
        folds[self.train] = deal_folds(labels[self.train], settings.inner_folds, np.random.default_rng(self.seed))
        splits = [(self.train & (folds != fold), folds == fold) for fold in range(folds.max() + 1)]
        outcomes = yield [
            Fit(each.candidate.table, each.parameters, labels, *split, self.seed, settings.max_epochs, quick=True)
            for each in choices
            for split in splits
        ]
        by_trial = np.nansum(np.reshape([each.log_odds for each in outcomes], (len(choices), len(splits), -1)), axis=1)
        person = choices[0].candidate.table.person
        return [self._metric(person_means(each, person)[self.train], labels[self.train]) for each in by_trial]

    def _metric(self, log_odds: Floats, is_case: Bools) -> float:
        if self.settings.metric == "auc":
            return float(Ranking.of(log_odds[None], is_case).auc)
        return float(2 * (is_case & (log_odds > 0)).sum() / (is_case.sum() + (log_odds > 0).sum()))


def choose_all(searches: Sequence[Steps], workers: Workers) -> list[Choice]:
    """Run every search to its end, with each round's fits from all of them side by side."""
    choices: dict[int, Choice] = {}
    answers: dict[int, list[Outcome] | None] = dict.fromkeys(range(len(searches)))
    for round_number in itertools.count(1):
        asked = {}
        for index, answer in answers.items():
            try:
                asked[index] = next(searches[index]) if answer is None else searches[index].send(answer)
            except StopIteration as end:
                choices[index] = end.value
        if not asked:
            break
        outcomes = iter(list(workers.run(f"Tuning, round {round_number}", [*itertools.chain(*asked.values())])))
        answers = {index: list(itertools.islice(outcomes, len(fits))) for index, fits in asked.items()}
    return [choices[index] for index in range(len(searches))]


def _distributions(ranges: Mapping[str, Range]) -> dict:
    from optuna.distributions import FloatDistribution, IntDistribution

    return {
        name: IntDistribution(int(each.grid[0]), int(each.grid[-1]), log=each.log)
        if isinstance(each.grid[0], int)
        else FloatDistribution(each.grid[0], each.grid[-1], log=each.log)
        for name, each in ranges.items()
    }
