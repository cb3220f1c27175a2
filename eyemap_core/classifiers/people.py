"""The person is the unit: of weights, of splits and of decisions. `person` numbers each row's owner."""

import numpy as np

from ..records import Bools, Floats, Ints


def balanced_weights(is_case: Bools, person: Ints) -> Floats:
    """Row weights with a mean of one, equal between the groups and between the people of a group."""
    weights = 1 / np.bincount(person)[person]
    return weights / np.bincount(is_case, weights)[is_case.astype(int)] * len(person) / 2


def person_means(values: Floats, person: Ints) -> Floats:
    """The mean of each person's rows, in the order of their numbers."""
    _, owner = np.unique(person, return_inverse=True)
    return np.bincount(owner, values) / np.bincount(owner)


def deal_folds(is_case: Bools, n_folds: int, rng: "np.random.Generator") -> Ints:
    """A fold for each person, with each group spread evenly over the folds."""
    order = rng.permutation(len(is_case))
    folds = np.empty(len(order), int)
    folds[order[np.argsort(is_case[order], kind="stable")]] = np.arange(len(order)) % n_folds
    return folds


def row_folds(is_case: Bools, person: Ints, n_folds: int, rng: "np.random.Generator") -> Ints:
    """A fold for each row, shared by all of a person's. There are fewer folds if a group is too small for them."""
    _, first, owner = np.unique(person, return_index=True, return_inverse=True)
    smaller_group = int(np.bincount(is_case[first]).min())
    if smaller_group < 2:
        raise ValueError("fitting needs at least two people in each group")
    return deal_folds(is_case[first], min(n_folds, smaller_group), rng)[owner]
