"""What to train and how to judge it, and the presets."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from ..records import VIEWS, DetectorSettings, View
from .pairings import Pairing

Weight = Annotated[float, Field(ge=0, allow_inf_nan=False)]
_OF_THE_MACHINE = {"workers", "scheduler", "imagenet_folder", "alexnet_weights"}


def _pairings(**classifiers: str) -> tuple[Pairing, ...]:
    return tuple(Pairing.parse(f"{view}:{name}") for view, names in classifiers.items() for name in names.split())


class TrainingSettings(BaseModel):
    """`fused` has a pairing for each view; where it has several, each training fold chooses among them.

    `further` pairings are kept and shown, but not fused. `weights` are in the order of the views. The scheme "paper" is
    the paper's three stratified 80/20 runs, split by participant. `workers` changes the speed and never the result.
    Without `max_epochs`, a small network gets up to 30 and one on pictures up to 10. With the address of a Dask
    `scheduler`, here or in EYEMAP_SCHEDULER, the fits run on its cluster.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    fused: tuple[Pairing, ...] = _pairings(heatmap="cnn", scanpath="svm", aoi="vnet")
    further: tuple[Pairing, ...] = ()
    weights: tuple[Weight, Weight, Weight] = (1.0, 1.0, 1.0)
    scheme: Literal["cross-validation", "paper"] = "cross-validation"
    folds: int = Field(default=5, ge=2, le=10)
    repeats: int = Field(default=2, ge=1, le=100)
    tuning: Literal["none", "grid", "tpe"] = "none"
    metric: Literal["f1", "auc"] = "f1"
    trials: int = Field(default=12, ge=2, le=1000)
    inner_folds: int = Field(default=5, ge=2, le=10)
    max_epochs: int | None = Field(default=None, ge=1, le=1000)
    permutations: int = Field(default=0, ge=0, le=10_000)
    seed: int = Field(default=0, ge=0)
    detector: DetectorSettings = DetectorSettings()
    override_confounds: bool = False
    imagenet_folder: Path | None = None
    alexnet_weights: Path | None = None
    workers: int | None = Field(default=None, ge=1)
    scheduler: str | None = None

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if lacking := [view for view in VIEWS if not self.candidates(view)]:
            raise ValueError(f"the {lacking[0]} view needs a classifier")
        if not any(self.weights):
            raise ValueError("at least one weight must be above zero")
        return self

    def candidates(self, view: View) -> tuple[Pairing, ...]:
        return tuple(each for each in self.fused if each.view == view)

    def described(self) -> dict[str, object]:
        """For the model card: everything that bears on the result."""
        plain = self.model_dump(exclude={"detector", *_OF_THE_MACHINE}, exclude_none=True)
        pairings = {name: ", ".join(map(str, getattr(self, name))) or "none" for name in ("fused", "further")}
        return plain | pairings | vars(self.detector)


_SMALL = "svm knn ann cnn vnet"
PRESETS = {
    "standard": TrainingSettings(),
    "compare": TrainingSettings(
        further=_pairings(heatmap="vgg16 resnet50 alexnet svm", scanpath="ann cnn knn", aoi="ann knn"), repeats=1
    ),
    "thorough": TrainingSettings(
        fused=_pairings(heatmap=_SMALL, scanpath=_SMALL, aoi=_SMALL),
        tuning="tpe",
        metric="auc",
        trials=8,
        inner_folds=3,
        repeats=1,
    ),
}
