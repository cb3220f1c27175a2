"""Stretches of samples, as arrays of first indices and of indices past the last."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..records import Bools, Floats, Ints


def runs(mask: Bools) -> tuple[Ints, Ints]:
    """Where `mask` holds without a break."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return edges[::2], edges[1::2]


def members(starts: Ints, stops: Ints) -> Ints:
    """Every index in the stretches."""
    lengths = np.maximum(stops - starts, 0)
    return np.repeat(starts - lengths.cumsum() + lengths, lengths) + np.arange(lengths.sum())


def reduced(operation: np.ufunc, values: NDArray[Any], starts: Ints, stops: Ints) -> NDArray[Any]:
    """`operation` over each stretch. They must be in order, apart and not empty."""
    edges = np.column_stack([starts, stops]).ravel()
    return operation.reduceat(values, edges[edges < len(values)])[::2]


def ranges(values: Floats, starts: Ints, stops: Ints) -> Floats:
    """Each stretch's largest value less its smallest."""
    return reduced(np.maximum, values, starts, stops) - reduced(np.minimum, values, starts, stops)


def joined(starts: Ints, stops: Ints, gap: float) -> tuple[Ints, Ints]:
    """Ordered stretches, with those less than `gap` apart made one."""
    stops = np.maximum.accumulate(stops)
    apart = np.flatnonzero(starts[1:] - stops[:-1] >= gap)
    return np.append(starts[:1], starts[apart + 1]), np.append(stops[apart], stops[-1:])


def windows(values: NDArray[Any], origins: Ints, steps: Ints) -> NDArray[Any]:
    """One row per origin: the values so many steps from it, with the first and last repeated beyond the ends."""
    return values.take(origins[:, None] + steps, mode="clip")


def leading(mask: Bools) -> Ints:
    """How many values at the start of each row are true."""
    return np.where(mask.all(1), mask.shape[1], mask.argmin(1))


def peaks(values: Floats, starts: Ints, stops: Ints) -> Ints:
    """Where each stretch is highest."""
    inside = members(starts, stops)
    highest = inside[values[inside] == np.repeat(reduced(np.maximum, values, starts, stops), stops - starts)]
    return highest[np.searchsorted(highest, starts)]
