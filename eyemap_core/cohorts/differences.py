"""How two groups differ in each measure, with the person as the unit."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..measures import MEASURES, Measure
from ..records import Bools, Estimate, Floats
from .study import Study, age_or_nan

FEWEST_PER_GROUP = 3
_LEAST_SHARE_WITH_AGE = 0.8


@dataclass(frozen=True)
class Spread:
    n: int
    mean: float
    sd: float


@dataclass(frozen=True)
class Difference:
    """Cases minus controls, at equal age if `age_adjusted`. `effect` is that in pooled standard deviations."""

    measure: Measure
    controls: Spread
    cases: Spread
    difference: Estimate
    effect: Estimate
    age_adjusted: bool
    p: float
    p_corrected: float = math.nan


def group_table(study: Study, stimulus: str | None = None) -> list[Difference]:
    """Each measure that varies and that enough people have. `p_corrected` is Holm's, over the rows of the table."""
    people = [*study.members(False), *study.members(True)]
    is_case = np.array([person.is_case for person in people], bool)
    ages = np.array([age_or_nan(person) for person in people])
    rows = []
    for measure in MEASURES.values():
        values = np.array([study.value(person, measure.key, stimulus) for person in people])
        known = np.isfinite(values)
        if row := compare(measure, values[known], is_case[known], ages[known]):
            rows.append(row)
    return [replace(row, p_corrected=p) for row, p in zip(rows, holm([row.p for row in rows]), strict=True)]


def holm(p_values: list[float]) -> list[float]:
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1).tolist()


def compare(measure: Measure, values: Floats, is_case: Bools, ages: Floats) -> Difference | None:
    """Least squares on group and age, with errors that allow unequal spread (HC2). Without age it is Welch's test.

    People without an age are left out if nearly everyone has one; otherwise age is.
    """
    from scipy.special import stdtr, stdtrit

    groups = (~is_case, is_case)
    if min(group.sum() for group in groups) < FEWEST_PER_GROUP:
        return None
    aged = np.isfinite(ages)
    adjusted = all(aged[group].mean() >= _LEAST_SHARE_WITH_AGE for group in groups)
    adjusted = adjusted and any(np.ptp(ages[aged & group]) > 0 for group in groups)
    if adjusted:
        values, is_case, ages = values[aged], is_case[aged], ages[aged]
        groups = (~is_case, is_case)
    design = np.column_stack([np.ones(len(values)), is_case, *[ages] * adjusted])
    weights = np.linalg.pinv(design)
    leverage = np.einsum("ij,ji->i", design, weights)
    residuals = values - design @ (weights @ values)
    shares = (weights[1] * residuals) ** 2 / np.maximum(1 - leverage, 1e-9)
    variances, sizes = np.array([shares[group].sum() for group in groups]), np.array([each.sum() for each in groups])
    difference, error = float(weights[1] @ values), math.sqrt(variances.sum())
    if error <= 1e-9 * np.abs(values).max():
        return None
    freedom = variances.sum() ** 2 / (variances**2 / (sizes - 1)).sum()
    margin = float(stdtrit(freedom, 0.975)) * error
    controls, cases = (Spread(int(g.sum()), float(values[g].mean()), float(values[g].std(ddof=1))) for g in groups)
    pooled = math.sqrt(((controls.n - 1) * controls.sd**2 + (cases.n - 1) * cases.sd**2) / (len(values) - 2))
    hedges = (1 - 3 / (4 * len(values) - 9)) / pooled
    bounds = (difference, difference - margin, difference + margin)
    p = float(2 * stdtr(freedom, -abs(difference) / error))
    return Difference(
        measure, controls, cases, Estimate(*bounds), Estimate(*(each * hedges for each in bounds)), adjusted, p
    )


@dataclass(frozen=True)
class Correlation:
    group: str
    n: int
    rho: float
    p: float


def correlations(study: Study, measure: str, column: str, stimulus: str | None = None) -> list[Correlation]:
    """Spearman's, within each group: across groups, any two things that differ between them would correlate."""
    from scipy.stats import spearmanr

    found = []
    for is_case in (False, True, None):
        pairs = [(each.details.get(column), study.value(each, measure, stimulus)) for each in study.members(is_case)]
        known = np.array([pair for pair in pairs if isinstance(pair[0], int | float) and math.isfinite(pair[1])])
        if len(known) >= 5 and np.ptp(known, axis=0).all():
            rho, p = spearmanr(known[:, 0], known[:, 1])
            found.append(Correlation(study.summary(is_case).name, len(known), float(rho), float(p)))
    return found
