"""The forms in which a classifier can take a view: gaze as numbers, never a screenshot."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..records import PICTURE_SIDE_PX, Floats, MeasuredTrial, Pictures, View
from .grids import GRID, TRANSITION_SHAPE, binarised_grid, stacked_maps, transition_maps
from .heatmaps import heatmap, size_deg
from .scanpaths import scanpath_image

FormKind = Literal["image", "picture", "measures", "binarised", "transitions"]
AnyTrial = MeasuredTrial | Pictures

IMAGE_SIDE = 32
BLINK_MEASURE = "blink_rate_per_min"
_HALF_BRIGHT = {"heatmap": (0.005, 0.05, 0.5), "scanpath": (1.0, 1.0, 1.0), "aoi": (1.0, 4.0, 10.0)}
"""What each channel of a picture shows at half brightness: per square degree, or per cell of the grid."""


@dataclass(frozen=True)
class Form:
    """`measures` are the keys in a vector of measures. A grid has a map of blinks if they name the blink rate.

    An "image" is small. A "picture" is 224 × 224 × 3 from 0 to 1, on a scale that is the same for everyone.
    """

    view: View
    kind: FormKind = "image"
    measures: tuple[str, ...] = ()

    def of(self, trial: AnyTrial) -> Floats:
        """Gaze comes as square roots, which evens out the spread of times and counts. A missing measure is NaN."""
        if isinstance(trial, Pictures):
            return self._rendered(trial).astype(np.float32)
        values = self._values(trial)
        roots = np.sign(values) * np.sqrt(np.abs(values))
        if self.kind == "picture":
            roots = roots / (roots + np.sqrt(_HALF_BRIGHT[self.view]))
        return roots.astype(np.float32)

    def shape(self, of_pictures: bool) -> tuple[int, ...]:
        if self.kind == "picture" or of_pictures:
            side = PICTURE_SIDE_PX if self.kind == "picture" else IMAGE_SIDE
            return side, side, 3
        images = {
            "heatmap": (IMAGE_SIDE, IMAGE_SIDE, 1),
            "scanpath": (IMAGE_SIDE, IMAGE_SIDE, 3),
            "aoi": (GRID, GRID, 3 + (BLINK_MEASURE in self.measures)),
        }
        others = {"measures": (len(self.measures),), "binarised": (GRID, GRID, 1), "transitions": TRANSITION_SHAPE}
        return others.get(self.kind, images[self.view])

    def _values(self, trial: MeasuredTrial) -> Floats:
        match self.kind, self.view:
            case "measures", _:
                return np.array([trial.measures[key] for key in self.measures], float)
            case "binarised", _:
                return binarised_grid(trial)
            case "transitions", _:
                return transition_maps(trial)
            case "image", "aoi":
                return stacked_maps(trial, blinks=BLINK_MEASURE in self.measures)
            case "image", _:
                return self._drawn(trial, IMAGE_SIDE)
            case _, "aoi":
                return np.kron(stacked_maps(trial), np.ones((PICTURE_SIDE_PX // GRID, PICTURE_SIDE_PX // GRID, 1)))
            case _:
                return self._drawn(trial, PICTURE_SIDE_PX) * PICTURE_SIDE_PX**2 / math.prod(size_deg(trial))

    def _drawn(self, trial: MeasuredTrial, side: int) -> Floats:
        return heatmap(trial, (side, side))[..., None] if self.view == "heatmap" else scanpath_image(trial, side)

    def _rendered(self, trial: Pictures) -> Floats:
        picture = trial.views[self.view] / 255
        block = 1 if self.kind == "picture" else PICTURE_SIDE_PX // IMAGE_SIDE
        return picture.reshape(len(picture) // block, block, -1, block, 3).mean(axis=(1, 3))


def stimulus_name(trial: AnyTrial) -> str:
    return trial.stimulus if isinstance(trial, Pictures) else trial.stimulus.name
