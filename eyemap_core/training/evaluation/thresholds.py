"""What a threshold would mean in a clinic where a given share of the people tested are cases."""

from dataclasses import dataclass

import numpy as np

from ...records import Estimate, Floats
from ...scoring.evaluation import Evaluation
from .intervals import plausible_shares, spanned, wilson


@dataclass(frozen=True)
class Consequences:
    """A predictive value is None when the threshold gives nobody in the cohort that result."""

    sensitivity: Estimate
    specificity: Estimate
    positive_predictive: Estimate | None
    negative_predictive: Estimate | None
    per_thousand: tuple[tuple[int, int], tuple[int, int]]


def consequences(evaluation: Evaluation, key: str, threshold: float, prevalence: float) -> Consequences:
    is_case = np.array([person.is_case for person in evaluation.people])
    called = np.array(evaluation.results[key].probabilities) > threshold
    tn, fp, fn, tp = np.bincount(2 * is_case + called, minlength=4).tolist()
    rng = np.random.default_rng(0)
    # The first of each is the cohort's own figure, and the rest are rates that its counts leave plausible.
    found = prevalence * np.append(tp / (tp + fn), plausible_shares(tp, fn, rng))
    cleared = (1 - prevalence) * np.append(tn / (tn + fp), plausible_shares(tn, fp, rng))
    missed, alarmed = prevalence - found, 1 - prevalence - cleared

    def share(right: Floats, wrong: Floats) -> Estimate:
        shares = right / (right + wrong)
        return spanned(float(shares[0]), shares[1:])

    n_cases, n_found, n_cleared = (round(1000 * each) for each in (prevalence, found[0], cleared[0]))
    return Consequences(
        wilson(tp, tp + fn),
        wilson(tn, tn + fp),
        share(found, alarmed) if tp + fp else None,
        share(cleared, missed) if tn + fn else None,
        ((n_cleared, 1000 - n_cases - n_cleared), (n_cases - n_found, n_found)),
    )
