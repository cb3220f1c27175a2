"""What a stream's answer rests on. It is a check on the model: the measured behaviour is the explanation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..measures import MEASURES, Measure
from ..records import Floats
from ..views import AnyTrial, stimulus_name
from .streams import Stream

# Patches along each side. A picture costs a pass through a large network for every patch.
PATCHES = {"image": 8, "binarised": 8, "picture": 4}
ORDERS = 24


@dataclass(frozen=True, eq=False)
class EvidenceMap:
    """What each part of the stimulus's box adds to the log-odds: above zero is towards the case group."""

    method: Literal["activation", "occlusion"]
    log_odds: Floats


@dataclass(frozen=True)
class Contribution:
    measure: Measure
    log_odds: float


def evidence_map(stream: Stream, trial: AnyTrial) -> EvidenceMap | None:
    """The class activation map of a pooled head, else an occlusion map; None for measures or transitions."""
    if stream.form.kind not in PATCHES:
        return None
    image, stimulus = stream.form.of(trial), stimulus_name(trial)
    activation = stream.activation_map(image, stimulus)
    if activation is not None:
        return EvidenceMap("activation", activation / activation.size)
    return EvidenceMap("occlusion", occlusion_map(stream, image, stimulus))


def occlusion_map(stream: Stream, image: Floats, stimulus: str) -> Floats:
    """How far the log-odds fall when one patch is made typical of the training people.

    Blanking it instead would claim that nobody looked there, which is itself evidence.
    """
    n_rows, n_columns = (min(PATCHES[stream.form.kind], side) for side in image.shape[:2])
    rows, columns = np.indices(image.shape[:2])
    patch = rows * n_rows // image.shape[0] * n_columns + columns * n_columns // image.shape[1]
    hidden = patch == np.arange(-1, n_rows * n_columns)[:, None, None]
    log_odds = stream.log_odds(np.where(hidden[..., None], stream.typical(stimulus), image), [stimulus] * len(hidden))
    return (log_odds[0] - log_odds[1:]).reshape(n_rows, n_columns)


def contributions(stream: Stream, trials: Sequence[AnyTrial]) -> list[Contribution]:
    """Each measure's Shapley value, largest first: they add up to the visit's log-odds minus a typical person's."""
    if stream.form.kind != "measures" or not trials:
        return []
    rng = np.random.default_rng(0)
    vectors = [stream.form.of(trial) for trial in trials]
    n_orders = max(ORDERS // len(trials), 1)
    shares = [
        _shapley(stream, x, stimulus_name(trial), n_orders, rng) for x, trial in zip(vectors, trials, strict=True)
    ]
    known = np.isfinite(vectors).sum(axis=0)
    found = zip(stream.form.measures, np.mean(shares, axis=0).tolist(), known, strict=True)
    listed = [Contribution(MEASURES[key], share) for key, share, is_known in found if is_known]
    return sorted(listed, key=lambda each: -abs(each.log_odds))


def _shapley(stream: Stream, vector: Floats, stimulus: str, n_orders: int, rng: np.random.Generator) -> Floats:
    """Go from the typical vector to this one a measure at a time, in random orders and in their reverses."""
    n = len(vector)
    turns = rng.permuted(np.tile(np.arange(n), (n_orders, 1)), axis=1)
    turns = np.concatenate([turns, n - 1 - turns])
    walks = np.where(turns[:, None] < np.arange(n + 1)[:, None], vector, stream.typical(stimulus)).reshape(-1, n)
    steps = np.diff(stream.log_odds(walks, [stimulus] * len(walks)).reshape(len(turns), n + 1))
    return np.take_along_axis(steps, turns, axis=1).mean(axis=0)
