"""What a model knows, and so which trials it may score. Training chooses its trials by the same rules."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..measures import MEASURES
from ..records import MeasuredTrial, MeasuredVisit, Pictures, first_few, stimulus_key
from ..stimuli import stimulus_title
from ..views import BLINK_MEASURE, AnyTrial, size_deg, stimulus_name

_SIZE_RATIO = 1.33
_SHAPE_RATIO = 1.05
_TARGET_SHIFT = 0.02
_ENOUGH_STIMULI = 5


@dataclass(frozen=True)
class KnownStimulus:
    """How a stimulus was shown. `targets` are fractions of it; `placed` says that its box on the screen was known."""

    name: str
    aliases: tuple[str, ...] = ()
    size_deg: tuple[float, float] = (1.0, 1.0)
    targets: tuple[tuple[float, float], ...] = ()
    placed: bool = False

    def __post_init__(self) -> None:
        if min(self.size_deg) <= 0:
            raise ValueError("a stimulus's size must be positive")

    @classmethod
    def of(cls, trial: AnyTrial) -> "KnownStimulus":
        if isinstance(trial, Pictures):
            return cls(trial.stimulus)
        stimulus, box = trial.stimulus, trial.box
        targets = tuple(box.fractions(each.x_px, each.y_px) for each in stimulus.targets)
        placed = (box.width_px, box.height_px) != trial.screen.size_px
        return cls(stimulus.name, stimulus.aliases, size_deg(trial), targets, placed)

    def mismatch(self, shown: "KnownStimulus") -> str:
        """Why gaze on `shown` cannot be compared with the training people's, or nothing."""
        across, down = (abs(math.log(one / other)) for one, other in zip(shown.size_deg, self.size_deg, strict=True))
        shape = abs(math.log(shown.size_deg[0] / shown.size_deg[1] * self.size_deg[1] / self.size_deg[0]))
        if max(across, down) > math.log(_SIZE_RATIO) or shape > math.log(_SHAPE_RATIO):
            return (
                "It was shown at {:.0f}° × {:.0f}°, and the model learnt it at {:.0f}° × {:.0f}°. "
                "Check the screen's resolution, size and distance."
            ).format(*shown.size_deg, *self.size_deg)
        if self.placed and not shown.placed:
            return "Its place on this screen is not known. Record at the protocol's resolution."
        if self.targets and (
            len(shown.targets) != len(self.targets)
            or not np.allclose(shown.targets, self.targets, rtol=0, atol=_TARGET_SHIFT)
        ):
            return "Its targets are not where the model learnt them. Use the model's protocol, or train again."
        return ""


@dataclass(frozen=True)
class Scope:
    """`measures` are the keys of those that the model reads. `pictures` marks a model of rendered pictures."""

    stimuli: tuple[KnownStimulus, ...]
    measures: tuple[str, ...] = ()
    pictures: bool = False

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tuple(stimulus_key(each.name) for each in self.stimuli)

    @cached_property
    def _by_key(self) -> dict[str, KnownStimulus]:
        return {stimulus_key(name): each for each in self.stimuli for name in (*each.aliases, each.name)}

    def sort(self, visit: MeasuredVisit, any_stimulus: bool = False) -> tuple[dict[int, AnyTrial], dict[str, str]]:
        """The trials to use, by their place in the visit, and the reason for each stimulus that is left aside."""
        trials: Sequence[AnyTrial] = visit.visit.pictures if self.pictures else visit.trials
        used: dict[int, AnyTrial] = {}
        skipped = {}
        for index, trial in enumerate(trials):
            shown = KnownStimulus.of(trial)
            keys = (stimulus_key(name) for name in (shown.name, *shown.aliases))
            known = next((self._by_key[key] for key in keys if key in self._by_key), None)
            reason = known.mismatch(shown) if known else "The model was not trained on this stimulus."
            if isinstance(trial, MeasuredTrial) and not trial.quality.usable:
                skipped[shown.name] = " ".join(trial.quality.reasons[:1]) or "The recording is not usable."
            elif reason and not any_stimulus:
                skipped[shown.name] = reason
            elif known and isinstance(trial, MeasuredTrial) and known.name != shown.name:
                used[index] = replace(trial, stimulus=replace(trial.stimulus, name=known.name))
            else:
                used[index] = trial
        return used, skipped

    def shortfall(self, trials: Sequence[AnyTrial], skipped: dict[str, str]) -> str:
        """Why these trials are too few to score, or nothing."""
        found, needed = count_stimuli(trials), min(math.ceil(len(self.stimuli) / 2), _ENOUGH_STIMULI)
        if found >= needed:
            return self._lacking(trials)
        titles = first_few(stimulus_title(each.name) for each in self.stimuli)
        why = [f"{stimulus_title(name)}: {why}" for name, why in skipped.items() if stimulus_key(name) in self._by_key]
        share = "its stimulus" if len(self.stimuli) == 1 else f"at least {needed} of its {len(self.stimuli)} stimuli"
        has = f"{found}" if found else "none"
        return " ".join([f"The model needs a usable trial of {share} ({titles}), and there is {has}.", *why[:1]])

    def unmeasured(self, trials: Sequence[AnyTrial]) -> list[str]:
        """The model's measures that none of the trials has."""
        measured = [trial.measures for trial in trials if isinstance(trial, MeasuredTrial)]
        return [key for key in self.measures if not any(math.isfinite(each[key]) for each in measured)]

    def _lacking(self, trials: Sequence[AnyTrial]) -> str:
        """Saccades and blinks go missing with the kind of recording. Other gaps come from the person."""
        for key in self.unmeasured(trials):
            if MEASURES[key].topic == MEASURES[BLINK_MEASURE].topic and isinstance(trials[0], MeasuredTrial):
                return (
                    f"The model reads {MEASURES[key].title.lower()}, which this recording does not give. "
                    f"{trials[0].unavailable[key]} Export it as the training recordings were exported."
                )
        return ""


def count_stimuli(trials: Iterable[AnyTrial]) -> int:
    return len({stimulus_key(stimulus_name(trial)) for trial in trials})
