"""The sentences that the page, the report and the command line all use for a result."""

from ..records import Analysis, Estimate, MeasuredVisit, ModelSummary, Score

RESEARCH_ONLY = "Research use only. This describes resemblance to one cohort's groups; it is not a diagnosis."
DEMONSTRATION = "Demonstration only: this model learnt from simulated people, so it says nothing about this person."
SIMULATED = "Simulated recording: no real person."
OUT_OF_FOLD = "The model was trained on this recording, so this is its score from when it was held out."
LIMITS = (
    "The model knows two groups only, and cannot recognise any other condition.",
    "0.50 means as like one group as the other. It is not the chance of having the disease.",
    "Age, education, eyesight, medication and calibration all change gaze.",
)


def probability(value: float) -> str:
    """Two decimals, never rounded to a certainty."""
    return "<0.01" if value < 0.005 else ">0.99" if value >= 0.995 else f"{value:.2f}"


def headline(score: Score) -> str:
    if score.fused is None:
        return "Not scored"
    if score.too_close:
        return "Too close to call"
    return f"Resembles this cohort's {score.groups.name(score.fused > 0.5)} group"


def explanation(score: Score) -> str:
    """The fused probability on its scale, or why there is none."""
    if score.fused is None:
        return score.reason
    scale = f"0 is most like {score.groups.control}, 1 most like {score.groups.case}"
    return f"Fused probability {probability(score.fused)} ({scale})."


def _share(estimate: Estimate) -> str:
    return f"{estimate.value:.0%} ({100 * estimate.low:.0f}–{100 * estimate.high:.0f})"


def validation(model: ModelSummary) -> str:
    if model.simulated:
        return f"This model learnt from {model.n_cases + model.n_controls} simulated people and has no real accuracy."
    return (
        f"Sensitivity {_share(model.sensitivity)} and specificity {_share(model.specificity)}, with 95% intervals, "
        f"cross-validated on {model.n_cases} cases and {model.n_controls} controls."
    )


def assumptions(measured: MeasuredVisit) -> str:
    """Empty when the screen was fully stated."""
    assumed = dict.fromkeys(part for trial in measured.trials for part in trial.screen.assumed)
    return f"Assumed, not stated: {' and '.join(assumed)}. Results in degrees depend on this." if assumed else ""


def stamp(analysis: Analysis) -> str:
    """What must be said before any result that is not about a real person."""
    return DEMONSTRATION if analysis.score.demonstration else SIMULATED if analysis.measured.visit.simulated else ""


def caveats(score: Score) -> list[str]:
    return [*([OUT_OF_FOLD] if score.out_of_fold else []), *score.cautions]
