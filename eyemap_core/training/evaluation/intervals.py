"""95% intervals over people."""

import math

import numpy as np

from ...records import Estimate, Floats

Z = 1.959964
Z_SQUARED = Z * Z
DRAWS = 4000


def wilson(hits: float, n: float) -> Estimate:
    """A proportion with Wilson's interval: 12 right of 12 is 0.76 to 1, where a bootstrap would claim certainty."""
    share = hits / n
    centre = (hits + Z_SQUARED / 2) / (n + Z_SQUARED)
    margin = Z * math.sqrt(n * share * (1 - share) + Z_SQUARED / 4) / (n + Z_SQUARED)
    return Estimate(share, min(max(centre - margin, 0), share), max(min(centre + margin, 1), share))


def spanned(value: float, draws: Floats) -> Estimate:
    """The middle 95% of `draws`, stretched to hold `value` when that is at the edge of its range."""
    low, high = np.quantile(draws, [0.025, 0.975]).tolist()
    return Estimate(value, min(low, value), max(high, value))


def resampled_sums(values: Floats, rng: np.random.Generator) -> Floats:
    """The sum of `values` in each of many bootstrap samples."""
    return values[rng.integers(len(values), size=(DRAWS, len(values)), dtype=np.int32)].sum(axis=1)
