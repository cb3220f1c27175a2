"""Any of the six networks as a scikit-learn classifier."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import tensorflow as tf

from ...classifiers import Decider
from ...classifiers.contract import Classifier
from ...classifiers.people import row_folds
from ...records import Bools, Floats, Ints
from ..history import History, fitness
from .architectures import GRAPHS
from .descent import Descent, State, descent_for
from .export import to_lite

_MOST_EPOCH_ROWS = 256
_MOST_VALIDATION_ROWS = 192
"""A cohort with thousands of trials is learnt in less than one pass, so an epoch and its check are samples."""
_LEAST_GAIN = 0.002
_VALUES_AT_ONCE = 250_000


@dataclass(frozen=True, eq=False)
class Committee:
    """Networks of one shape whose outputs are averaged."""

    descent: Descent
    members: tuple[tf.Tensor, ...]

    def __call__(self, inputs: Floats) -> Floats:
        chunks = np.array_split(inputs, min(len(inputs), 1 + inputs.size // _VALUES_AT_ONCE))
        logits = [np.concatenate([self.descent.logits(each, chunk) for chunk in chunks]) for each in self.members]
        return np.mean(logits, axis=0, dtype=float)


@dataclass(eq=False, repr=False, kw_only=True)
class Network(Classifier):
    """Adam on cross-entropy, with early stopping on held-out people.

    The people are dealt into `folds`, and each of `members` networks holds out one. With as many members as folds,
    everyone is both learnt from and calibrated on. `pretrained` gives starting weights by name. `history_` is the
    first member's.
    """

    architecture: str = "cnn"
    learning_rate: float = 1e-3
    batch_size: int = 16
    dropout: float = 0.3
    max_epochs: int = 30
    patience: int = 5
    folds: int = 3
    members: int = 3
    pretrained: Mapping[str, Floats] | None = None
    seed: int = 0

    def _learn(self, inputs: Floats, is_case: Bools, person: Ints, rng: np.random.Generator) -> tuple[Decider, Floats]:
        descent = descent_for(GRAPHS[self.architecture], inputs.shape[1:])
        folds = row_folds(is_case, person, self.folds, rng)
        held_out = np.full(len(inputs), np.nan)
        fitted = []
        for fold in np.unique(folds)[: self.members]:
            fitted.append(self._descend(descent, inputs, is_case, person, folds == fold, rng))
            held_out[folds == fold] = Committee(descent, fitted[-1][:1])(inputs[folds == fold])
        members, (self.history_, *_) = zip(*fitted, strict=True)
        self.committee_ = Committee(descent, members)
        return self.committee_, held_out

    def _descend(
        self, descent: Descent, inputs: Floats, is_case: Bools, person: Ints, held: Bools, rng: np.random.Generator
    ) -> tuple[tf.Tensor, History]:
        """The weights of the epoch that did best on the `held` rows."""
        groups = [np.flatnonzero(~held & (is_case == group)) for group in (False, True)]
        weights = np.zeros(len(inputs), np.float32)
        for own in groups:
            share = 1 / np.bincount(person)[person[own]]
            weights[own] = share / share.mean()
        held_groups = [rng.permutation(np.flatnonzero(held & (is_case == group))) for group in (False, True)]
        checked = np.concatenate([own[: _MOST_VALIDATION_ROWS // 2] for own in held_groups])
        state = State.start(descent.initial(self.pretrained or {}, rng))
        history: History = []
        best, best_loss, waited = state.average, np.inf, 0
        while len(history) < self.max_epochs and waited < self.patience:
            rows = self._batches(groups, rng)
            batch = inputs[rows], is_case[rows].astype(np.float32), weights[rows]
            state, met = descent.epoch(state, *batch, self.learning_rate, self.dropout, rng.integers(2**31))
            validation = fitness(Committee(descent, (state.average,))(inputs[checked]), is_case[checked])
            history.append((*fitness(met.numpy(), is_case[rows].ravel()), *validation))
            waited += 1
            if validation[0] < best_loss - _LEAST_GAIN:
                best, best_loss, waited = state.average, validation[0], 0
        return best, history

    def _batches(self, groups: Sequence[Ints], rng: np.random.Generator) -> Ints:
        """One epoch's rows, as (steps, batch), with each batch half from each group."""
        steps = -(-min(sum(map(len, groups)), _MOST_EPOCH_ROWS) // self.batch_size)
        return np.hstack([np.resize(rng.permutation(rows), (steps, -(-self.batch_size // 2))) for rows in groups])

    def exported(self) -> Decider:
        descent = self.committee_.descent
        return to_lite(descent.graph, [descent.named(each) for each in self.committee_.members], descent.input_shape)
