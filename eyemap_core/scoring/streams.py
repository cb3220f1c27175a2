"""A stream: one view, through one classifier, to log-odds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..classifiers import Calibration, Decider, LiteNetwork, Scaler
from ..records import PICTURE_SIDE_PX, Floats, Ints, View, stimulus_key
from ..views import Form


@dataclass(frozen=True, eq=False)
class Fitted:
    """What fitting yields. A network on pictures has no scaler: it expects them as they are."""

    scaler: Scaler | None
    decider: Decider
    calibration: Calibration

    def maps(self, inputs: Floats, stimulus: Ints) -> Floats:
        return self.calibration(self.decider(self.scaler(inputs, stimulus) if self.scaler else inputs))


@dataclass(frozen=True, eq=False)
class Stream:
    """`stimuli` are the keys of those it knows, in the scaler's order. `trunk` is a frozen ImageNet network.

    A weight of zero means shown but not fused.
    """

    form: Form
    classifier: str
    weight: float
    stimuli: tuple[str, ...]
    fitted: Fitted
    trunk: LiteNetwork | None = None

    @property
    def view(self) -> View:
        return self.form.view

    def log_odds(self, inputs: Floats, stimuli: Sequence[str]) -> Floats:
        """Of being a case, for each trial in this stream's form. A visit's log-odds are their mean."""
        return self._maps(inputs, stimuli).reshape(len(inputs), -1).mean(axis=1)

    def activation_map(self, trial: Floats, stimulus: str) -> Floats | None:
        """A pooled head's log-odds by region, whose mean is the trial's. Other classifiers have none."""
        maps = self._maps(trial[None], [stimulus])
        return maps[0, ..., 0] if maps.ndim == 4 else None

    def typical(self, stimulus: str) -> Floats:
        """The training people's mean input for this stimulus. For a picture it is an empty one."""
        if self.fitted.scaler is None or self.trunk:
            return np.zeros((PICTURE_SIDE_PX, PICTURE_SIDE_PX, 3), np.float32)
        return self.fitted.scaler.centres[self.numbered([stimulus])[0]]

    def numbered(self, stimuli: Sequence[str]) -> Ints:
        numbers = {key: number for number, key in enumerate(self.stimuli)}
        return np.array([numbers.get(stimulus_key(name), -1) for name in stimuli])

    def _maps(self, inputs: Floats, stimuli: Sequence[str]) -> Floats:
        inputs = np.asarray(inputs, np.float32)
        return self.fitted.maps(self.trunk(inputs) if self.trunk else inputs, self.numbered(stimuli))
