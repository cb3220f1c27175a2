"""95% intervals over people.

Each person is tested by models that the others trained, so out-of-fold results are not independent and the textbook
variances are too small. They are inflated by factors found by simulation; docs/evaluation.md gives the coverage.
"""

import math

import numpy as np

from ...records import Estimate, Floats

Z = 1.959964
Z_SQUARED = Z * Z
AUC_INFLATION = 1.75
MEAN_INFLATION = 1.4
DRAWS = 4000


def wilson(hits: float, n: float) -> Estimate:
    """A proportion with Wilson's interval, which does not claim certainty for 12 right of 12 as a bootstrap would."""
    share, n = hits / n, n / MEAN_INFLATION
    centre = (n * share + Z_SQUARED / 2) / (n + Z_SQUARED)
    margin = Z * math.sqrt(n * share * (1 - share) + Z_SQUARED / 4) / (n + Z_SQUARED)
    return Estimate(share, min(max(centre - margin, 0), share), max(min(centre + margin, 1), share))


def plausible_shares(hits: int, misses: int, rng: np.random.Generator) -> Floats:
    """Draws of the true proportion behind two counts, from Jeffreys' prior."""
    return rng.beta(hits / MEAN_INFLATION + 0.5, misses / MEAN_INFLATION + 0.5, DRAWS)


def plausible_means(values: Floats, rng: np.random.Generator) -> Floats:
    """Bootstrap draws of the mean."""
    size = math.ceil(len(values) / MEAN_INFLATION)
    return values[rng.integers(len(values), size=(DRAWS, size), dtype=np.int32)].mean(axis=1)


def spanned(value: float, draws: Floats) -> Estimate:
    """The middle 95% of `draws`, stretched to hold `value` when that is at the edge of its range."""
    low, high = np.quantile(draws, [0.025, 0.975]).tolist()
    return Estimate(value, min(low, value), max(high, value))
