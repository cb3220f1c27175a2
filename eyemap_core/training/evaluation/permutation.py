"""The permutation test: how often the whole procedure does as well when the labels mean nothing."""

from collections.abc import Callable

import numpy as np

from ...records import Bools, Floats, Progress, no_progress
from ...scoring.evaluation import Permutation
from .auc import Ranking


def permutation_test(
    rerun: Callable[[Bools], Floats], is_case: Bools, n: int, seed: int = 0, progress: Progress = no_progress
) -> Permutation:
    """`rerun` cross-validates from scratch on the given labels, and returns (repeats, people) fused probabilities.

    Shuffling labels against fixed predictions would be quicker, but would miss what training itself gets by luck.
    """
    rng = np.random.default_rng(seed)
    aucs = []
    for done in range(n):
        progress("Permutation test", done, n)
        labels = rng.permutation(is_case)
        aucs.append(Ranking.of(rerun(labels), labels).auc)
    progress("Permutation test", n, n)
    return Permutation(aucs=tuple(aucs))
