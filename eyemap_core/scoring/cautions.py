"""What should be read beside a score."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ..records import CLOSE_MARGIN, VIEW_TITLES, Groups, MeasuredTrial, StreamScore, first_few

_RATE_RATIO = 1.25
_EXPORTS = ("lists of fixations", "raw samples")
_LESS_SURE = "so the result is less certain."


@dataclass(frozen=True)
class Circumstances:
    """Who was recorded, and how, as far as it was stated. A rate of zero stands for a list of fixations."""

    ages: tuple[float, ...] = ()
    trackers: tuple[str, ...] = ()
    rates_hz: tuple[float, ...] = ()

    @classmethod
    def of(cls, ages: Iterable[float | None], trials: Sequence[MeasuredTrial]) -> "Circumstances":
        """Of the ages, only the lowest and the highest are kept."""
        known = [age for age in ages if age is not None]
        return cls(
            (min(known), max(known)) if known else (),
            tuple(sorted({trial.trial.recording.tracker for trial in trials} - {""})),
            tuple(sorted({_rate_hz(trial) for trial in trials})),
        )

    def other_export(self, training: "Circumstances") -> str:
        """Why these fixations cannot be compared with the training people's, or nothing.

        From one recording, a tracker's software can list nearly twice the fixations that EyeMap finds.
        """
        kinds, learnt = ({_EXPORTS[rate > 0] for rate in each.rates_hz} for each in (self, training))
        if not (learnt and (others := kinds - learnt)):
            return ""
        return (
            f"This recording holds {others.pop()}, and the model learnt from {learnt.pop()}. The two do not give the "
            "same fixations. Export it as the training recordings were exported."
        )

    def unlike(self, training: "Circumstances") -> Iterator[str]:
        if self.ages and training.ages and not min(training.ages) <= self.ages[0] <= max(training.ages):
            yield (
                f"This person is {self.ages[0]:.0f}, and the model learnt from people aged {min(training.ages):.0f} "
                f"to {max(training.ages):.0f}, {_LESS_SURE}"
            )
        known = {tracker.casefold() for tracker in training.trackers}
        if known and (others := [each for each in self.trackers if each.casefold() not in known]):
            learnt = first_few(training.trackers)
            yield f"The tracker was {first_few(others)}, and the model learnt from {learnt}, {_LESS_SURE}"
        usual = [each for each in training.rates_hz if each]
        if usual and (rates := [each for each in self.rates_hz if each and not any(_alike(each, u) for u in usual)]):
            yield f"This was recorded at {_in_hz(rates)}, and the model learnt from {_in_hz(usual)}, {_LESS_SURE}"


def disagreement(streams: Sequence[StreamScore], groups: Groups) -> Iterator[str]:
    fused = sorted((each for each in streams if each.weight), key=lambda each: each.probability)
    if fused[0].probability <= 0.5 - CLOSE_MARGIN and fused[-1].probability >= 0.5 + CLOSE_MARGIN:
        yield (
            f"The streams disagree: {VIEW_TITLES[fused[-1].view]} points to {groups.case}, "
            f"and {VIEW_TITLES[fused[0].view]} to {groups.control}."
        )


def few_stimuli(found: int, known: int) -> Iterator[str]:
    if found < 0.75 * known:
        yield f"Only {found} of the model's {known} stimuli could be used, {_LESS_SURE}"


def _rate_hz(trial: MeasuredTrial) -> float:
    measured = trial.measures["effective_rate_hz"]
    return round(trial.trial.recording.nominal_rate_hz or measured) if math.isfinite(measured) else 0


def _alike(one_hz: float, other_hz: float) -> bool:
    return max(one_hz, other_hz) <= _RATE_RATIO * min(one_hz, other_hz)


def _in_hz(rates_hz: Sequence[float]) -> str:
    return first_few(f"{rate:g} Hz" for rate in rates_hz)
