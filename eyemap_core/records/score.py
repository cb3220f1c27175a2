"""What a model says about a visit."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from .measured import MeasuredVisit
from .trial import Groups

View = Literal["heatmap", "scanpath", "aoi"]
VIEWS: tuple[View, ...] = ("heatmap", "scanpath", "aoi")
VIEW_TITLES: dict[str, str] = {"heatmap": "Heatmap", "scanpath": "Scanpath", "aoi": "AOI grid", "fused": "Fused"}
CLOSE_MARGIN = 0.1


@dataclass(frozen=True)
class StreamScore:
    """One classifier's probability of the case group. A weight of zero means shown but not fused."""

    view: View
    classifier: str
    probability: float
    weight: float
    by_stimulus: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Score:
    """`fused` is None when the visit was not scored, and `reason` then says why.

    `skipped` gives the reason for each trial that the model left aside, by stimulus. `demonstration` marks a model
    trained on simulated people that was run on a real one. `cautions` are sentences to show beside the result.
    """

    fused: float | None = None
    streams: tuple[StreamScore, ...] = ()
    groups: Groups = field(default_factory=Groups)
    reason: str = ""
    skipped: Mapping[str, str] = field(default_factory=dict)
    cautions: tuple[str, ...] = ()
    demonstration: bool = False
    out_of_fold: bool = False

    @property
    def too_close(self) -> bool:
        """Whether the result is too close to call for either group."""
        return self.fused is not None and abs(self.fused - 0.5) < CLOSE_MARGIN


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class ModelSummary:
    """What is shown about a model beside its result. `id` is a digest of the bundle's content."""

    id: str
    simulated: bool
    n_controls: int
    n_cases: int
    auc: Estimate
    sensitivity: Estimate
    specificity: Estimate


@dataclass(frozen=True, eq=False)
class Analysis:
    measured: MeasuredVisit
    score: Score
    model: ModelSummary | None = None
