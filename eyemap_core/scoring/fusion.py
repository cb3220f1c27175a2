"""Late fusion: the paper's equations 1 to 5."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..records import Floats


def fuse(probabilities: ArrayLike, weights: Sequence[float] | None = None) -> Floats:
    """The weighted mean of the streams' probabilities, which lie along the first axis. Equal weights by default."""
    return np.average(np.asarray(probabilities, float), axis=0, weights=weights)
