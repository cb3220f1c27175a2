"""The AUC of repeated cross-validation, its curve, and intervals that allow for the shared training people.

Probabilities are (repeats, people), NaN where a repeat did not test a person.
"""

from dataclasses import dataclass

import numpy as np

from ...records import Bools, Estimate, Floats
from .intervals import AUC_INFLATION, Z_SQUARED, Z


@dataclass(frozen=True, eq=False)
class Ranking:
    """An AUC and its placements: for each person, the share of the other group that is on the right side of them."""

    auc: float
    cases: Floats
    controls: Floats

    @classmethod
    def of(cls, probabilities: Floats, is_case: Bools) -> "Ranking":
        placements = np.full(probabilities.shape, np.nan)
        for row, repeat in zip(placements, probabilities, strict=True):
            cases, controls = np.isfinite(repeat) & is_case, np.isfinite(repeat) & ~is_case
            row[cases] = share_below(repeat[cases], repeat[controls])
            row[controls] = 1 - share_below(repeat[controls], repeat[cases])
        tested = np.isfinite(placements).any(axis=0)
        return cls(
            float(np.nanmean(placements[:, is_case], axis=1).mean()),
            np.nanmean(placements[:, tested & is_case], axis=0),
            np.nanmean(placements[:, tested & ~is_case], axis=0),
        )

    @property
    def estimate(self) -> Estimate:
        """Newcombe's score interval, which keeps its width when a small cohort happens to be ranked perfectly."""
        n_cases, n_controls = len(self.cases), len(self.controls)
        true = np.append(np.linspace(0, 1, 2001), self.auc)
        shared = ((n_cases + n_controls) / 2 - 1) * ((1 - true) / (2 - true) + true / (1 + true))
        variance = AUC_INFLATION * true * (1 - true) * (1 + shared) / (n_cases * n_controls)
        plausible = true[(self.auc - true) ** 2 <= Z_SQUARED * variance]
        return Estimate(self.auc, float(plausible.min()), float(plausible.max()))

    def gain_over(self, other: "Ranking") -> Estimate:
        """The difference of two AUCs on the same people, with DeLong's paired variance."""
        differences = (self.cases - other.cases, self.controls - other.controls)
        variance = AUC_INFLATION * sum(each.var(ddof=1) / len(each) for each in differences)
        gain, margin = self.auc - other.auc, Z * float(np.sqrt(variance))
        return Estimate(gain, max(gain - margin, -1), min(gain + margin, 1))


def share_below(values: Floats, others: Floats) -> Floats:
    """For each value, the share of `others` that is smaller, a tie counting half."""
    ordered = np.sort(others)
    return (np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")) / (2 * len(others))


def roc_curve(probabilities: Floats, is_case: Bools) -> tuple[tuple[float, float], ...]:
    """(False positive rate, sensitivity) at every threshold, over all the repeats' predictions together."""
    tested = np.isfinite(probabilities)
    thresholds = np.append(np.unique(probabilities[tested])[::-1], -np.inf)
    groups = (np.sort(probabilities[tested & group]) for group in (~is_case, is_case))
    x, y = (1 - np.searchsorted(group, thresholds, "right") / len(group) for group in groups)
    inside_a_run = (x[:-2] == x[2:]) | (y[:-2] == y[2:])
    corners = np.concatenate([[True], ~inside_a_run, [True]])
    return tuple(zip(x[corners].round(4).tolist(), y[corners].round(4).tolist(), strict=True))
