"""What is stated about a screen, and the complete screen that is worked out from it."""

import math
from dataclasses import asdict, dataclass, replace

from .errors import GeometryError

USUAL_PIXEL_MM = 0.28
USUAL_DISTANCE_MM = 650.0
_LIMITS = {
    "width_px": (100, 16384),
    "height_px": (100, 16384),
    "width_mm": (30, 10000),
    "height_mm": (30, 10000),
    "distance_mm": (150, 10000),
}


@dataclass(frozen=True)
class Geometry:
    """What a file, a protocol or a user states about the screen. None means not stated."""

    width_px: int | None = None
    height_px: int | None = None
    width_mm: float | None = None
    height_mm: float | None = None
    distance_mm: float | None = None

    def __post_init__(self) -> None:
        for name, (low, high) in _LIMITS.items():
            value = getattr(self, name)
            if value is not None and not low <= value <= high:
                raise GeometryError(f"The screen's {name} is {value:g}; expected {low} to {high}. Check the unit.")

    @property
    def size_px(self) -> tuple[int, int] | None:
        return (self.width_px, self.height_px) if self.width_px and self.height_px else None

    def filled_from(self, other: "Geometry") -> "Geometry":
        """This geometry, with its gaps filled from `other`."""
        return replace(other, **{name: value for name, value in asdict(self).items() if value is not None})


@dataclass(frozen=True)
class Screen:
    """A complete screen. `assumed` says, in words for the user, which parts nobody stated."""

    width_px: int
    height_px: int
    width_mm: float
    height_mm: float
    distance_mm: float
    assumed: tuple[str, ...] = ()

    @property
    def size_px(self) -> tuple[int, int]:
        return self.width_px, self.height_px

    @property
    def px_per_deg(self) -> tuple[float, float]:
        """Pixels in one degree at the centre of the screen: across, then down."""
        mm_per_deg = 2 * self.distance_mm * math.tan(math.radians(0.5))
        return mm_per_deg * self.width_px / self.width_mm, mm_per_deg * self.height_px / self.height_mm

    @property
    def geometry(self) -> Geometry:
        return Geometry(self.width_px, self.height_px, self.width_mm, self.height_mm, self.distance_mm)


def resolve_screen(*sources: Geometry) -> Screen:
    """The screen that `sources` describe, most trusted first: the user, the file, the protocol.

    A later source with another resolution describes another screen, and is passed over.
    """
    known = Geometry()
    for source in sources:
        if None in (known.size_px, source.size_px) or known.size_px == source.size_px:
            known = known.filled_from(source)
    if known.size_px is None:
        raise GeometryError(
            "The recording does not state the screen's resolution. "
            "Give it, for example as --screen 1280x1024, or give a protocol."
        )
    width_px, height_px = known.size_px
    assumed = []
    if known.width_mm:
        pixel_mm = known.width_mm / width_px
    elif known.height_mm:
        pixel_mm = known.height_mm / height_px
    else:
        pixel_mm = USUAL_PIXEL_MM
        assumed.append(f"screen size {width_px * pixel_mm:.0f} × {height_px * pixel_mm:.0f} mm")
    if known.distance_mm is None:
        assumed.append(f"viewing distance {USUAL_DISTANCE_MM:.0f} mm")
    return Screen(
        width_px,
        height_px,
        known.width_mm or width_px * pixel_mm,
        known.height_mm or height_px * pixel_mm,
        known.distance_mm or USUAL_DISTANCE_MM,
        tuple(assumed),
    )
