"""A protocol: a screen and the stimuli shown on it."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from .arrays import Floats
from .screen import Geometry

_Position = TypeVar("_Position", float, Floats)
_PICTURE_SUFFIX = re.compile(r"\.(png|jpe?g|bmp|gif|tiff?|webp)$")


def stimulus_key(name: str) -> str:
    """What two spellings of one stimulus share: no folder, picture suffix, letter case or padding."""
    name = name.strip().casefold()
    if _PICTURE_SUFFIX.search(name):
        name = _PICTURE_SUFFIX.sub("", re.split(r"[\\/]", name)[-1])
    return name


@dataclass(frozen=True)
class Box:
    """A rectangle of the screen."""

    left_px: float
    top_px: float
    width_px: float
    height_px: float

    @classmethod
    def fitted(cls, size_px: tuple[int, int], screen_px: tuple[int, int]) -> "Box":
        """Where a picture lies when it is centred and made as large as the screen allows."""
        scale = min(screen_px[0] / size_px[0], screen_px[1] / size_px[1])
        width, height = size_px[0] * scale, size_px[1] * scale
        return cls((screen_px[0] - width) / 2, (screen_px[1] - height) / 2, width, height)

    def fractions(self, x_px: _Position, y_px: _Position) -> tuple[_Position, _Position]:
        """Positions as fractions of the box, from its top left."""
        return (x_px - self.left_px) / self.width_px, (y_px - self.top_px) / self.height_px


@dataclass(frozen=True)
class Target:
    """One item of a trail, in screen pixels."""

    label: str
    x_px: float
    y_px: float
    radius_px: float


@dataclass(frozen=True)
class Stimulus:
    """`image` is the bytes of a picture file, which fills `box`; no box means the whole screen.

    `targets` are in the order in which they should be traced.
    """

    name: str
    aliases: tuple[str, ...] = ()
    image: bytes | None = field(default=None, repr=False)
    box: Box | None = None
    targets: tuple[Target, ...] = ()

    def box_on(self, screen_px: tuple[int, int]) -> Box:
        return self.box or Box(0, 0, *screen_px)


@dataclass(frozen=True)
class Protocol:
    geometry: Geometry = field(default_factory=Geometry)
    stimuli: tuple[Stimulus, ...] = ()
    name: str = ""

    @cached_property
    def _by_key(self) -> dict[str, Stimulus]:
        return {stimulus_key(name): each for each in self.stimuli for name in (*each.aliases, each.name)}

    def find(self, name: str) -> Stimulus | None:
        """The stimulus that a recording calls `name`."""
        return self._by_key.get(stimulus_key(name))
