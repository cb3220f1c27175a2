"""How often the evaluation's 95% intervals hold the truth, for a ridge classifier on simulated measures.

python -m benchmarks.validation.coverage COHORTS
"""

import sys
from collections.abc import Callable
from itertools import product

import numpy as np

from eyemap_core.records import Bools, Estimate, Floats
from eyemap_core.training.evaluation.auc import Ranking
from eyemap_core.training.evaluation.intervals import wilson

MEASURES, INFORMATIVE, FOLDS, REPEATS, PENALTY = 16, 4, 5, 3, 30
NEW_IS_CASE = np.arange(3000) < 1500


def ridge(inputs: Floats, is_case: Bools) -> Callable[[Floats], Floats]:
    weights = len(is_case) * np.where(is_case, 0.5 / is_case.sum(), 0.5 / (~is_case).sum())
    centred = inputs - (mean := weights @ inputs / weights.sum())
    spread = (centred.T * weights) @ centred + PENALTY * np.eye(inputs.shape[1])
    slopes = np.linalg.solve(spread, centred.T @ (weights * (2 * is_case - 1)))
    return lambda new: (new - mean) @ slopes


def people(is_case: Bools, distance: float, rng: np.random.Generator) -> Floats:
    shift = np.where(np.arange(MEASURES) < INFORMATIVE, distance / 2, 0)
    return rng.normal(size=(len(is_case), MEASURES)) + is_case[:, None] * shift


def out_of_fold(inputs: Floats, is_case: Bools, rng: np.random.Generator) -> Floats:
    """As (classifier, repeat, person), for one on all the measures and one on the first alone."""
    scores, cases = np.zeros((2, REPEATS, len(is_case))), is_case.sum()
    for repeat in range(REPEATS):
        folds = np.r_[rng.permutation(cases), cases + rng.permutation(len(is_case) - cases)] % FOLDS
        for fold, (own, width) in product(range(FOLDS), zip(scores, (MEASURES, 1), strict=True)):
            test = folds == fold
            own[repeat, test] = ridge(inputs[~test, :width], is_case[~test])(inputs[test, :width])
    return scores


def holds(estimate: Estimate, truth: float) -> bool:
    return estimate.low <= truth <= estimate.high


def one_cohort(inputs: Floats, is_case: Bools, new: Floats, rng: np.random.Generator) -> dict[str, float]:
    full, single = (ridge(inputs[:, :width], is_case)(new[:, :width]) for width in (MEASURES, 1))
    auc, single_auc = (Ranking.of(each[None], NEW_IS_CASE).auc for each in (full, single))
    scores = out_of_fold(inputs, is_case, rng)
    ranking, single_ranking = (Ranking.of(each, is_case) for each in scores)
    right, new_right = (scores[0].mean(0) > 0) == is_case, (full > 0) == NEW_IS_CASE
    textbook_error = np.sqrt(sum(each.var(ddof=1) / len(each) for each in (ranking.cases, ranking.controls)))

    def share_holds(group: bool) -> bool:
        own = right[is_case == group]
        return holds(wilson(own.sum(), len(own)), new_right[group == NEW_IS_CASE].mean())

    return {
        "true AUC": auc,
        "AUC": holds(ranking.estimate, auc),
        "claimed too high": ranking.estimate.low > auc,
        "textbook": abs(ranking.auc - auc) <= 1.96 * textbook_error,
        "sensitivity": share_holds(True),
        "specificity": share_holds(False),
        "difference": holds(ranking.gain_over(single_ranking), auc - single_auc),
    }


def main(cohorts: int) -> None:
    rng = np.random.default_rng(1)
    for (cases, controls), distance in product(((28, 12), (35, 35)), (0, 1, 1.6, 2.5)):
        is_case, new = np.arange(cases + controls) < cases, people(NEW_IS_CASE, distance, rng)
        found = [one_cohort(people(is_case, distance, rng), is_case, new, rng) for _ in range(cohorts)]
        shares = (f"{name} {np.mean([each[name] for each in found]):.3f}" for name in found[0])
        print(f"{cases} + {controls}:", ", ".join(shares), flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]))
