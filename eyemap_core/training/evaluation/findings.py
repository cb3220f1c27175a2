"""What an evaluation means, in plain sentences."""

from collections.abc import Iterator

from ...records import Estimate
from ...scoring.evaluation import ALWAYS_CASE, CHANCE, EXPLORATORY_BELOW, VIEWING_TIME, Comparison, Evaluation


def with_interval(estimate: Estimate | None, sign: str = "") -> str:
    """As "0.88 (0.74 to 0.95)"; a `sign` of "+" suits a difference, where "−0.00" says that zero is inside."""
    if estimate is None:
        return "too few people"
    value, low, high = (f"{each:{sign}.2f}" for each in (estimate.value, estimate.low, estimate.high))
    return f"{value} ({low} to {high})".replace("-", "−")


def in_words(gain: Estimate) -> str:
    return "better than" if gain.low > 0 else "worse than" if gain.high < 0 else "not clearly different from"


def findings(evaluation: Evaluation) -> Iterator[str]:
    fused, groups = evaluation.fused, evaluation.groups
    (cleared, _), (_, found) = fused.confusion
    if evaluation.simulated:
        yield "These people are simulated: the figures show that the software works, and say nothing about patients."
    if evaluation.bar_to_activation:
        yield f"This model cannot be activated. {evaluation.bar_to_activation}"
    yield (
        f"The model {_separation(fused.auc)} on people whom it had not seen: AUC {with_interval(fused.auc)}, "
        f"where {CHANCE} is a coin toss and 1 is perfect. It recognised {found} of {evaluation.n_cases} in the "
        f"{groups.case} group and {cleared} of {evaluation.n_controls} in the {groups.control} group."
    )
    for key, comparison in evaluation.baselines.items():
        if key == VIEWING_TIME or (key != ALWAYS_CASE and comparison.gain.low <= 0):
            yield _against_baseline(comparison)
    yield _against_best_stream(evaluation.best_stream)
    if shuffles := evaluation.permutation:
        p_value = shuffles.p_value(fused.auc.value)
        yield f"Against {len(shuffles.aucs)} trainings on shuffled labels, p = {p_value:.2g}."
    if min(evaluation.n_cases, evaluation.n_controls) < EXPLORATORY_BELOW:
        yield f"With fewer than {EXPLORATORY_BELOW} people in a group, these figures are exploratory."


def _separation(auc: Estimate) -> str:
    if auc.low <= CHANCE:
        return "has not been shown to separate the groups"
    return f"separates the groups {'well' if auc.value >= 0.85 else 'moderately' if auc.value >= 0.7 else 'weakly'}"


def _figures(comparison: Comparison) -> str:
    return f"AUC {comparison.other.auc.value:.2f}; difference {with_interval(comparison.gain, '+')}"


def _against_baseline(comparison: Comparison) -> str:
    verdict = "It does better than" if comparison.gain.low > 0 else "As far as this cohort can show, it adds nothing to"
    return f"{verdict} {comparison.other.title.lower()}, which reaches {_figures(comparison)}."


def _against_best_stream(comparison: Comparison) -> str:
    verdict = in_words(comparison.gain)
    return f"Fusion is {verdict} the best single stream ({comparison.other.title}), which has {_figures(comparison)}."
