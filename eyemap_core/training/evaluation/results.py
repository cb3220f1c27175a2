"""Every figure of one stream, from its out-of-fold probabilities."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...records import Bools, Estimate, Floats
from ...scoring.evaluation import CHANCE, CalibrationBin, ClassResult, Person, Result, Subgroup
from .auc import Ranking, roc_curve
from .intervals import plausible_means, plausible_shares, spanned, wilson

FEWEST_FOR_A_SUBGROUP = 3
MOST_LEVELS = 12


def result_of(title: str, probabilities: Floats, people: Sequence[Person], seed: int) -> Result:
    """`probabilities` is (repeats, people); everyone was tested in at least one repeat."""
    rng, is_case = np.random.default_rng(seed), np.array([person.is_case for person in people])
    mean = np.nanmean(probabilities, axis=0)
    tn, fp, fn, tp = np.bincount(2 * is_case + (mean > CHANCE), minlength=4).tolist()
    errors = np.nanmean((probabilities - is_case) ** 2, axis=0)
    brier_draws = np.sum([group.mean() * plausible_means(errors[group], rng) for group in (is_case, ~is_case)], 0)
    return Result(
        title=title,
        probabilities=mean.tolist(),
        auc=Ranking.of(probabilities, is_case).estimate,
        brier=spanned(float(errors.mean()), brier_draws),
        accuracy=wilson(tp + tn, len(people)),
        control=_class_result(tn, fp, fn, tp, rng),
        case=_class_result(tp, fn, fp, tn, rng),
        confusion=((tn, fp), (fn, tp)),
        roc=roc_curve(probabilities, is_case),
        calibration=tuple(_calibration(mean, is_case)),
        subgroups=tuple(_subgroup(*each, mean, is_case) for each in _levels(people)),
    )


def _class_result(found: int, missed: int, mistaken: int, cleared: int, rng: np.random.Generator) -> ClassResult:
    """The groups' sizes are fixed by recruitment, so precision and F1 vary only through the two error rates."""
    n_own, n_other = found + missed, mistaken + cleared
    hits = n_own * plausible_shares(found, missed, rng)
    alarms = n_other * plausible_shares(mistaken, cleared, rng)
    return ClassResult(
        precision=spanned(found / max(found + mistaken, 1), hits / (hits + alarms)),
        recall=wilson(found, n_own),
        f1=spanned(2 * found / (n_own + found + mistaken), 2 * hits / (n_own + hits + alarms)),
    )


def _calibration(mean: Floats, is_case: Bools) -> Iterator[CalibrationBin]:
    """Bins of about ten people or more. The groups weigh the same, as they do in training."""
    weights = np.where(is_case, 1 / is_case.sum(), 1 / (~is_case).sum())
    n_bins = int(np.clip(len(mean) // 10, 2, 10))
    bins = np.searchsorted(np.quantile(mean, np.arange(1, n_bins) / n_bins), mean)
    for inside in bins == np.unique(bins)[:, None]:
        weight = weights[inside]
        effective_n = float(weight.sum() ** 2 / (weight**2).sum())
        yield CalibrationBin(
            predicted=np.average(mean[inside], weights=weight),
            observed=wilson(float(np.average(is_case[inside], weights=weight)) * effective_n, effective_n),
            n=inside.sum(),
        )


def _levels(people: Sequence[Person]) -> Iterator[tuple[str, str, Bools]]:
    ages = np.array([person.age for person in people], float)
    if np.isfinite(ages).any():
        middle = round(float(np.nanmedian(ages)))
        if (ages < middle).any() and (ages >= middle).any():
            yield "age", f"under {middle}", ages < middle
            yield "age", f"{middle} and over", ages >= middle
    for factor in ("sex", "site"):
        values = np.array([getattr(person, factor) for person in people])
        levels, counts = np.unique(values[values != ""], return_counts=True)
        if len(levels) > 1:
            for level in sorted(levels[np.argsort(-counts, kind="stable")[:MOST_LEVELS]]):
                yield factor, str(level), values == level


def _subgroup(factor: str, level: str, inside: Bools, mean: Floats, is_case: Bools) -> Subgroup:
    cases, controls = mean[inside & is_case], mean[inside & ~is_case]
    ranked = min(len(cases), len(controls)) >= FEWEST_FOR_A_SUBGROUP
    return Subgroup(
        factor=factor,
        level=level,
        n_controls=len(controls),
        n_cases=len(cases),
        auc=Ranking.of(mean[None, inside], is_case[inside]).estimate if ranked else None,
        sensitivity=_share(cases > CHANCE),
        specificity=_share(controls <= CHANCE),
    )


def _share(right: Bools) -> Estimate | None:
    return wilson(int(right.sum()), len(right)) if len(right) >= FEWEST_FOR_A_SUBGROUP else None
