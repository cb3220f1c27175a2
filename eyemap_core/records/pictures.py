"""A trial that is known only by its rendered views."""

from collections.abc import Mapping
from dataclasses import dataclass

from .arrays import Ints

PICTURE_SIDE_PX = 224


@dataclass(frozen=True, eq=False)
class Pictures:
    """`views` holds each view as 224 × 224 × 3 bytes, and `sizes_px` the width and height of its file."""

    stimulus: str
    views: Mapping[str, Ints]
    sizes_px: Mapping[str, tuple[int, int]]
