"""One measure of a visit, placed among the controls."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...measures import MEASURES, Measure
from ...records import Floats, MeasuredTrial, MeasuredVisit, stimulus_key
from .controls import WHOLE_VISIT, Reference

FEWEST_CONTROLS = 5
FEWEST_FOR_PERCENTILE = 20
FEWEST_FOR_AGE = 20
NARROWEST_AGE_SPAN = 10


@dataclass(frozen=True, eq=False)
class Standing:
    """`controls` are their values on the same stimuli, in rising order, moved to `adjusted_to_age` if that is set."""

    measure: Measure
    value: float
    controls: Floats
    adjusted_to_age: float | None = None

    @property
    def n_below(self) -> int:
        return int(((self.controls < self.value) & ~np.isclose(self.controls, self.value)).sum())

    @property
    def n_above(self) -> int:
        return int(((self.controls > self.value) & ~np.isclose(self.controls, self.value)).sum())

    @property
    def median(self) -> float:
        return float(np.median(self.controls))

    @property
    def percentile(self) -> int | None:
        """The person's rank among the controls and themself, so never 0 or 100. None with too few controls."""
        n = len(self.controls)
        if n < FEWEST_FOR_PERCENTILE:
            return None
        return min(max(round(100 * (n + 1 + self.n_below - self.n_above) / 2 / (n + 1)), 1), 99)

    @property
    def unusual(self) -> bool:
        """Beyond every control, or in the outer 2.5% of many. A healthy person is, on some measures, by chance."""
        n = len(self.controls)
        return n - max(self.n_below, self.n_above) <= max(0.025 * (n + 1) - 1, 0)

    @property
    def words(self) -> str:
        n, below, above = len(self.controls), self.n_below, self.n_above
        if below == above == 0:
            return f"the same as all {n}"
        if self.percentile is not None:
            return f"{_ordinal(self.percentile)} percentile of {n}" + (" for age" if self.adjusted_to_age else "")
        word, count = (self.measure.more, below) if below >= above else (self.measure.less, above)
        if n - below - above > count:
            return f"the same as {n - below - above} of {n}"
        return f"{word} than all {n}" if count == n else f"{word} than {count} of {n}"


def standings(
    visit: MeasuredVisit,
    reference: Reference,
    *,
    age: float | None = None,
    trial: MeasuredTrial | None = None,
    ids: Sequence[str] = (),
) -> dict[str, Standing]:
    """By measure key, for the visit or one of its trials; `ids` are further names under which the person may be filed.

    Like is compared with like: only usable trials, on stimuli that the controls saw. A measure that fewer than
    FEWEST_CONTROLS of them have is absent.
    """
    others = reference.others(visit, *ids)
    ages = np.array([control.age for control in others.controls], float)
    shown = [each for each in visit.usable if trial in (None, each)]
    rows = [(stimulus_key(each.stimulus.name), each.measures) for each in shown]
    found = {}
    for key, measure in MEASURES.items():
        own = [(name, measures[key]) for name, measures in rows if math.isfinite(measures.get(key, math.nan))]
        if not own and trial is None and math.isfinite(visit.measures.get(key, math.nan)):
            own = [(WHOLE_VISIT, visit.measures[key])]
        table = np.array([[each.measures.get(name, {}).get(key) for name, _ in own] for each in others.controls], float)
        values = np.array([value for _, value in own])
        if measure.behaviour and table.size and (standing := _standing(measure, values, table, ages, age)):
            found[key] = standing
    return found


def _standing(measure: Measure, own: Floats, table: Floats, ages: Floats, age: float | None) -> Standing | None:
    """`own` has a value for each trial, and `table` is (controls, trials), NaN where a control lacks one."""
    known = np.isfinite(table).sum(axis=0) >= FEWEST_CONTROLS
    own, table = own[known], table[:, known]
    enough = np.isfinite(table).sum(axis=1) >= max(len(own) / 2, 1)
    if enough.sum() < FEWEST_CONTROLS:
        return None
    # A control who lacks the hardest stimulus must not look quick for it.
    usual = np.nanmean(table, axis=0)
    values, ages = usual.mean() + np.nanmean(table[enough] - usual, axis=1), ages[enough]
    if age is not None and _ages_allow(ages[np.isfinite(ages)], age):
        return Standing(measure, float(own.mean()), np.sort(_at_age(values, ages, age)), age)
    return Standing(measure, float(own.mean()), np.sort(values))


def _ages_allow(ages: Floats, age: float) -> bool:
    """A trend is not fitted to few people or to nearly one age, nor carried beyond the ages that were seen."""
    enough = len(ages) >= FEWEST_FOR_AGE and np.ptp(ages) >= NARROWEST_AGE_SPAN
    return bool(enough and ages.min() <= age <= ages.max())


def _at_age(values: Floats, ages: Floats, age: float) -> Floats:
    """Each control moved along the median trend with age (Theil's), by ratio where all the values are positive."""
    order = np.argsort(ages)[: np.isfinite(ages).sum()]
    values, ages = values[order], ages[order]
    by_ratio = values.min() > 1e-9
    scaled = np.log(values) if by_ratio else values
    half = len(ages) // 2
    rises, years = scaled[-half:] - scaled[:half], ages[-half:] - ages[:half]
    moved = scaled + np.median(rises[years > 0] / years[years > 0]) * (age - ages)
    return np.exp(moved) if by_ratio else np.maximum(moved, 0 if values.min() > -1e-9 else -np.inf)


def _ordinal(number: int) -> str:
    return f"{number}{'th' if 11 <= number <= 13 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
