"""What is left of a classical classifier after fitting: plain arrays that decide without scikit-learn."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..records import Floats

Decider = Callable[[Floats], Floats]
"""From inputs to one decision each, or to a map whose mean is the decision. Higher is more like a case."""


@dataclass(frozen=True, eq=False)
class RbfMachine:
    """`axes` are the principal components that inputs are projected on; without any they are taken whole."""

    support: Floats
    coefficients: Floats
    intercept: Floats
    gamma: Floats
    axes: Floats

    def __call__(self, inputs: Floats) -> Floats:
        kernel = np.exp(-self.gamma * squared_distances(projected(inputs, self.axes), self.support))
        return kernel @ self.coefficients + self.intercept


@dataclass(frozen=True, eq=False)
class Neighbours:
    """`votes` are the rows' weights, negative for controls. The decision is the nearest `k` rows' balance."""

    rows: Floats
    votes: Floats
    k: Floats

    def __call__(self, inputs: Floats) -> Floats:
        k = min(int(self.k[0]), len(self.rows))
        votes = self.votes[np.argpartition(squared_distances(inputs, self.rows), k - 1, axis=1)[:, :k]]
        return votes.sum(axis=1) / np.abs(votes).sum(axis=1)


def projected(inputs: Floats, axes: Floats) -> Floats:
    flat = inputs.reshape(len(inputs), -1)
    return flat @ axes.T if len(axes) else flat


def squared_distances(inputs: Floats, rows: Floats) -> Floats:
    one, other = (each.reshape(len(each), -1).astype(float) for each in (inputs, rows))
    distances = one @ (-2 * other.T)
    distances += np.einsum("ij,ij->i", one, one)[:, None]
    distances += np.einsum("ij,ij->i", other, other)
    return distances
