"""Stretches of samples, as arrays of first indices and of indices past the last."""

import numpy as np

from ..records import Bools, Floats, Ints


def runs(mask: Bools) -> tuple[Ints, Ints]:
    """Where `mask` holds without a break."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return edges[::2], edges[1::2]


def members(starts: Ints, stops: Ints) -> Ints:
    """Every index in the stretches."""
    lengths = np.maximum(stops - starts, 0)
    return np.repeat(starts - lengths.cumsum() + lengths, lengths) + np.arange(lengths.sum())


def reduced(operation: np.ufunc, values: Floats, starts: Ints, stops: Ints) -> Floats:
    """`operation` over each stretch. They must be in order, apart and not empty."""
    edges = np.column_stack([starts, stops]).ravel()
    return operation.reduceat(values, edges[edges < len(values)])[::2]
