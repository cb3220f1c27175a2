"""The eight classifiers, and the form in which each takes each view."""

from dataclasses import dataclass, field
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, model_validator

from ..records import View
from ..views import FormKind

ClassifierName = Literal["svm", "knn", "ann", "cnn", "vnet", "vgg16", "resnet50", "alexnet"]
Input = Literal["image", "picture", "measures", "binarised", "transitions", "embedding"]
Parameters = dict[str, float]


@dataclass(frozen=True)
class Range:
    """A parameter's values for grid search. TPE draws from between the first and the last."""

    grid: tuple[float, ...]
    log: bool = True


_NETWORK_RANGES = {
    "learning_rate": Range((1e-4, 1e-3, 1e-2)),
    "batch_size": Range((8, 16, 32)),
    "dropout": Range((0.2, 0.5), log=False),
}
_SVM_RANGES = {"C": Range((0.1, 1.0, 10.0, 100.0)), "gamma": Range((0.03, 0.3, 3.0))}


@dataclass(frozen=True)
class Family:
    """`inputs` are the forms that it can take, and `ranges` what can be tuned."""

    title: str
    inputs: tuple[Input, ...]
    defaults: Parameters = field(default_factory=dict)
    ranges: dict[str, Range] = field(default_factory=dict)


def _network(title: str, learning_rate: float, *inputs: Input) -> Family:
    return Family(title, inputs, {"learning_rate": learning_rate, "batch_size": 16, "dropout": 0.3}, _NETWORK_RANGES)


_FLAT: tuple[Input, ...] = ("measures", "image", "binarised", "transitions")
CLASSIFIERS: dict[ClassifierName, Family] = {
    "svm": Family("SVM", (*_FLAT, "embedding"), {"C": 1.0, "gamma": 0.3}, _SVM_RANGES),
    "knn": Family("KNN", _FLAT),
    "ann": _network("ANN", 3e-4, "measures", "binarised", "image", "transitions"),
    "cnn": _network("CNN", 1e-3, "image"),
    "vnet": _network("VNet", 1e-3, "image"),
    "vgg16": _network("VGG16", 1e-4, "picture"),
    "resnet50": _network("ResNet50", 1e-4, "picture"),
    "alexnet": _network("AlexNet", 1e-4, "picture"),
}
_ONLY_OF: dict[Input, View] = {"measures": "scanpath", "binarised": "aoi", "transitions": "aoi"}


class Pairing(BaseModel):
    """A view with a classifier. Without `input`, the classifier takes the first form that it lists for the view."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    view: View
    classifier: ClassifierName
    input: Input | None = None

    @classmethod
    def parse(cls, text: str) -> "Pairing":
        """From "heatmap:cnn" or "heatmap:svm:embedding"."""
        parts = text.strip().casefold().split(":", 2)
        return cls.model_validate(dict(zip(cls.model_fields, parts, strict=False)))

    def __str__(self) -> str:
        return ":".join(filter(None, [self.view, self.classifier, self.input]))

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.input not in (None, *self.inputs()):
            raise ValueError(f"{self.classifier} takes the {self.view} view as {' or '.join(self.inputs())}")
        return self

    def inputs(self, of_pictures: bool = False) -> list[Input]:
        """Rendered pictures have none of the forms that only one view has."""
        view = None if of_pictures else self.view
        return [each for each in CLASSIFIERS[self.classifier].inputs if _ONLY_OF.get(each, view) == view]

    def taken_as(self, of_pictures: bool) -> Input:
        return self.input or self.inputs(of_pictures)[0]


def form_kind(input: Input) -> FormKind:
    return "picture" if input == "embedding" else input
