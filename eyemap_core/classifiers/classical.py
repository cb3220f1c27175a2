"""The support vector machine and the nearest neighbours."""

from dataclasses import dataclass

import numpy as np
from sklearn.decomposition import PCA
from sklearn.svm import SVC

from ..records import Bools, Floats, Ints
from .contract import Classifier
from .deciders import Decider, Neighbours, RbfMachine, projected, squared_distances
from .people import balanced_weights, row_folds

MOST_ROWS = 3000
"""Both compare every row with every other, so a larger cohort is sampled to keep the cost linear."""
_CALIBRATION_FOLDS = 5


@dataclass(eq=False, repr=False, kw_only=True)
class Svm(Classifier):
    """RBF kernel. `gamma` is in units of one over the rows' total variance. `components` above zero applies PCA."""

    C: float = 1.0
    gamma: float = 0.3
    components: int = 0
    seed: int = 0

    def _learn(self, inputs: Floats, is_case: Bools, person: Ints, rng: np.random.Generator) -> tuple[Decider, Floats]:
        held_out = np.full(len(inputs), np.nan)
        kept = _sample(person, rng)
        rows, is_case, person = inputs[kept].reshape(len(kept), -1), is_case[kept], person[kept]
        axes = np.empty((0, rows.shape[1]), np.float32)
        if self.components:
            axes = PCA(min(self.components, *rows.shape), random_state=self.seed).fit(rows).components_
        rows = projected(rows, axes)
        gamma = self.gamma / (float(rows.var(axis=0).sum()) or 1)
        kernel = np.exp(-gamma * squared_distances(rows, rows))

        def machine(among: Ints) -> tuple[Ints, Floats, Floats]:
            weights = balanced_weights(is_case[among], person[among])
            svc = SVC(C=self.C, kernel="precomputed").fit(kernel[np.ix_(among, among)], is_case[among], weights)
            return among[svc.support_], svc.dual_coef_[0], svc.intercept_

        folds = row_folds(is_case, person, _CALIBRATION_FOLDS, rng)
        for fold in np.unique(folds):
            support, coefficients, intercept = machine(np.flatnonzero(folds != fold))
            held_out[kept[folds == fold]] = kernel[folds == fold][:, support] @ coefficients + intercept
        support, coefficients, intercept = machine(np.arange(len(rows)))
        return RbfMachine(rows[support], coefficients, intercept, np.array([gamma]), axes), held_out


@dataclass(eq=False, repr=False, kw_only=True)
class Knn(Classifier):
    k: int = 5
    seed: int = 0

    def _learn(self, inputs: Floats, is_case: Bools, person: Ints, rng: np.random.Generator) -> tuple[Decider, Floats]:
        def neighbours(among: Ints) -> Neighbours:
            votes = np.where(is_case[among], 1, -1) * balanced_weights(is_case[among], person[among])
            return Neighbours(inputs[among], votes, np.array([self.k], float))

        held_out = np.full(len(inputs), np.nan)
        kept = _sample(person, rng)
        folds = row_folds(is_case[kept], person[kept], _CALIBRATION_FOLDS, rng)
        for fold in np.unique(folds):
            held_out[kept[folds == fold]] = neighbours(kept[folds != fold])(inputs[kept[folds == fold]])
        return neighbours(kept), held_out


def _sample(person: Ints, rng: np.random.Generator) -> Ints:
    """At most MOST_ROWS rows, with everyone's first pick before anyone's second."""
    shuffled = rng.permutation(len(person))
    grouped = shuffled[np.argsort(person[shuffled], kind="stable")]
    pick = np.arange(len(person)) - np.searchsorted(person[grouped], person[grouped])
    return np.sort(grouped[np.lexsort((rng.random(len(person)), pick))[:MOST_ROWS]])
