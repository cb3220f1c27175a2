"""The scikit-learn contract that all eight classifiers keep."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from ..records import Bools, Floats, Ints
from .calibration import Calibration
from .deciders import Decider
from .people import person_means
from .regression import logistic


class Classifier(ClassifierMixin, BaseEstimator, ABC):
    """Two classes, weighted equally. Rows are trials of any shape, and `groups` says whose each one is.

    Probabilities are calibrated for the mean of a person's log-odds, on people who were held out while fitting.
    """

    seed: int

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        self.classes_, labels = np.unique(y, return_inverse=True)
        if len(self.classes_) != 2:
            raise ValueError(f"expected two classes, found {len(self.classes_)}")
        is_case = labels == 1
        person = np.arange(len(labels)) if groups is None else np.unique(groups, return_inverse=True)[1]
        rng = np.random.default_rng(self.seed)
        self.decider_, held_out = self._learn(np.asarray(X, np.float32), is_case, person, rng)
        rows = np.isfinite(held_out)
        self.calibration_ = Calibration.fit(
            person_means(held_out[rows], person[rows]), person_means(is_case[rows] * 1.0, person[rows]) > 0.5
        )
        return self

    @abstractmethod
    def _learn(self, inputs: Floats, is_case: Bools, person: Ints, rng: np.random.Generator) -> tuple[Decider, Floats]:
        """The decider, and each row's decision by one that never saw its person: NaN where there is none."""

    def decision_function(self, X: ArrayLike) -> Floats:
        """The log-odds of the second class."""
        check_is_fitted(self)
        return self.calibration_(self.decider_(np.asarray(X, np.float32)))

    def predict_proba(self, X: ArrayLike) -> Floats:
        return logistic(self.decision_function(X)[:, None] * [-1, 1])

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        is_case = self.decision_function(X) > 0
        return self.classes_[is_case.astype(int)]

    def exported(self) -> Decider:
        """The decider in the form that a bundle keeps."""
        return self.decider_
