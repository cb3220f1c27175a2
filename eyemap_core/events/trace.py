"""Samples made ready for a detector."""

import math

import numpy as np

from ..records import Floats, Screen


def degrees(x_px: Floats, y_px: Floats, screen: Screen) -> tuple[Floats, Floats]:
    """Angles right of and below the screen's centre, for an eye in front of it."""

    def angle(px: Floats, size_px: int, size_mm: float) -> Floats:
        return np.arctan((px - size_px / 2) * (size_mm / size_px / screen.distance_mm)) * (180 / math.pi)

    return angle(x_px, screen.width_px, screen.width_mm), angle(y_px, screen.height_px, screen.height_mm)
