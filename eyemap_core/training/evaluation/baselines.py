"""What can be reached without looking at where the eyes went."""

from collections.abc import Sequence

import numpy as np

from ...classifiers import logistic
from ...records import Bools, Floats, Groups, Ints
from ...scoring.evaluation import AGE_AND_SEX, ALWAYS_CASE, QUALITY, VIEWING_TIME
from ..audit import Profile

NEWTON_STEPS = 8


def baseline_title(key: str, groups: Groups) -> str:
    return f"Always {groups.case}" if key == ALWAYS_CASE else f"{key.capitalize()} alone"


def baseline_probabilities(profiles: Sequence[Profile], folds: Ints) -> dict[str, Floats]:
    """Out-of-fold probabilities on the model's own folds, for each baseline whose inputs vary in this cohort."""
    is_case = np.array([profile.person.is_case for profile in profiles])
    found = {ALWAYS_CASE: np.where(folds < 0, np.nan, 1.0)}
    for key, columns in _inputs(profiles).items():
        varying = [column for column in columns if len(np.unique(column[np.isfinite(column)])) > 1]
        if varying:
            found[key] = np.array([_out_of_fold(np.column_stack(varying), is_case, repeat) for repeat in folds])
    return found


def _inputs(profiles: Sequence[Profile]) -> dict[str, list[Floats]]:
    sexes = np.array([profile.person.sex for profile in profiles])
    quality_keys = sorted({key for profile in profiles for key in profile.quality})
    return {
        VIEWING_TIME: [np.log1p([profile.viewing_s for profile in profiles])],
        QUALITY: [np.array([profile.quality.get(key, np.nan) for profile in profiles]) for key in quality_keys],
        AGE_AND_SEX: [
            np.array([profile.person.age for profile in profiles], float),
            *((sexes == sex).astype(float) for sex in np.unique(sexes) if sex),
        ],
    }


def _out_of_fold(inputs: Floats, is_case: Bools, folds: Ints) -> Floats:
    probabilities = np.full(len(folds), np.nan)
    for fold in np.unique(folds[folds >= 0]):
        tested = folds == fold
        known = np.ma.masked_invalid(inputs[~tested])
        scaled = (inputs - known.mean(axis=0).filled(0)) / (known.std(axis=0).filled(0) + 1e-9)
        design = np.column_stack([np.ones(len(folds)), np.nan_to_num(scaled).clip(-5, 5)])
        probabilities[tested] = logistic(design[tested] @ _fit(design[~tested], is_case[~tested]))
    return probabilities


def _fit(design: Floats, is_case: Bools) -> Floats:
    """Ridge logistic regression with the groups weighted equally; the first column is the intercept."""
    weights = len(is_case) / 2 / np.where(is_case, is_case.sum(), (~is_case).sum())
    ridge = np.diag([1e-6, *np.ones(design.shape[1] - 1)])
    coefficients = np.zeros(design.shape[1])
    for _ in range(NEWTON_STEPS):
        p = logistic(design @ coefficients)
        gradient = design.T @ (weights * (is_case - p)) - ridge @ coefficients
        coefficients += np.linalg.solve((design.T * weights * p * (1 - p)) @ design + ridge, gradient)
    return coefficients
