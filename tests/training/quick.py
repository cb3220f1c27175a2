"""Training without networks, for tests of everything around the classifiers."""

from dataclasses import replace

from eyemap_core.training import Pairing, TrainingSettings

CLASSICAL = tuple(map(Pairing.parse, ["heatmap:svm", "scanpath:svm", "aoi:knn"]))


def quick(**changes):
    return TrainingSettings(**{"fused": CLASSICAL, "folds": 3, "repeats": 2, "workers": 1, **changes})


def with_trials(participant, change):
    """The participant with `change` applied to each trial; a trial that it turns into None is dropped."""
    visits = [replace(each, trials=tuple(filter(None, map(change, each.trials)))) for each in participant.visits]
    return replace(participant, visits=tuple(visits))


def recorded(participant, **facts):
    return with_trials(participant, lambda trial: replace(trial, recording=replace(trial.recording, **facts)))
