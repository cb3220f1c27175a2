"""One fit: all that a worker does. It gets arrays and numbers, and no id, name or path."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from threadpoolctl import threadpool_limits

from ..classifiers import Scaler
from ..classifiers.people import balanced_weights
from ..records import Bools, Floats, Ints
from ..scoring.streams import Fitted
from .history import History
from .pairings import Parameters

if TYPE_CHECKING:
    from ..classifiers.contract import Classifier

_EMBEDDING_COMPONENTS = 32
_ON_PICTURES = ("vgg16", "resnet50", "alexnet", "alexnet-whole")


@dataclass(frozen=True, eq=False)
class Table:
    """One row for each trial. `learner` is "svm", "knn", "embedding" or the name of a network's graph."""

    learner: str
    inputs: Floats
    stimulus: Ints
    person: Ints
    pretrained: Mapping[str, Floats] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Fit:
    """`is_case`, `train` and `test` are by person. `quick` trains one network where there would be three."""

    table: Table
    parameters: Parameters
    is_case: Bools
    train: Bools
    test: Bools
    seed: int
    max_epochs: int | None = None
    quick: bool = False
    export: bool = False


@dataclass(frozen=True, eq=False)
class Outcome:
    """`log_odds` is by trial, and NaN for people who were not tested."""

    log_odds: Floats
    history: History
    fitted: Fitted | None


def run(fit: Fit) -> Outcome:
    table, classifier = fit.table, _classifier(fit)
    train, test = fit.train[table.person], fit.test[table.person]
    inputs, person = table.inputs[train], table.person[train]
    is_case = fit.is_case[person]
    log_odds = np.full(len(test), np.nan)
    # One thread gives the same sums wherever the fit runs.
    with threadpool_limits(1):
        scaler = None
        if table.learner not in _ON_PICTURES:
            weights = balanced_weights(is_case, person)
            scaler = Scaler.fit(inputs, table.stimulus[train], int(table.stimulus.max()) + 1, weights)
            inputs = scaler(inputs, table.stimulus[train])
        classifier.fit(inputs, is_case, person)
        if test.any():
            fitted = Fitted(scaler, classifier.decider_, classifier.calibration_)
            log_odds[test] = fitted.maps(table.inputs[test], table.stimulus[test])
    exported = Fitted(scaler, classifier.exported(), classifier.calibration_) if fit.export else None
    return Outcome(log_odds, getattr(classifier, "history_", []), exported)


def _classifier(fit: Fit) -> "Classifier":
    from ..classifiers.classical import Knn, Svm

    learner = fit.table.learner
    given: dict[str, Any] = {**fit.parameters, "seed": fit.seed}
    if learner in ("svm", "embedding"):
        return Svm(**given, components=_EMBEDDING_COMPONENTS if learner == "embedding" else 0)
    if learner == "knn":
        return Knn(**given)
    from .networks.network import Network

    if learner in _ON_PICTURES:
        given |= {"folds": 4, "members": 1, "max_epochs": 10, "pretrained": fit.table.pretrained}
    if fit.quick:
        given["members"] = 1
    if fit.max_epochs:
        given["max_epochs"] = fit.max_epochs
    return Network(**given, architecture=learner)
