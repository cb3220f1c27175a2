"""What can be reached without looking at where the eyes went."""

from collections.abc import Sequence

import numpy as np

from ...classifiers import fit_logistic, logistic
from ...records import Bools, Floats, Groups, Ints
from ...scoring.evaluation import AGE_AND_SEX, ALWAYS_CASE, QUALITY, VIEWING_TIME
from ..audit import Profile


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
        bounded = np.nan_to_num(scaled).clip(-5, 5)
        line = fit_logistic(bounded[~tested], is_case[~tested])
        probabilities[tested] = logistic(line[0] + bounded[tested] @ line[1:])
    return probabilities
