"""Whether gaze can belong to the stated screen at all."""

import numpy as np

from ..records import Floats, Screen
from .gaze import mean

MAX_OFF_SCREEN_PCT = 50
# Degrees, fractions and percentages all stay within about 100 of zero.
_CORNER_PX, _CORNER_SHARE = 101, 0.2


def outside_pct(x_px: Floats, y_px: Floats, screen: Screen) -> float:
    return 100 * mean((np.minimum(x_px, y_px) < 0) | (x_px > screen.width_px) | (y_px > screen.height_px))


def misplaced(x_px: Floats, y_px: Floats, screen: Screen) -> str:
    """What is wrong with the geometry or the unit and what to do, or nothing."""
    corner_px = min(_CORNER_PX, _CORNER_SHARE * min(screen.size_px))
    if mean(np.maximum(np.abs(x_px), np.abs(y_px)) < corner_px) > 0.9:
        return (
            "Gaze stays in the top left corner of the screen, so the positions are probably degrees or fractions "
            "and not pixels. State their unit."
        )
    if (outside := outside_pct(x_px, y_px, screen)) > MAX_OFF_SCREEN_PCT:
        return (
            f"{outside:.0f}% of gaze lies outside a screen of {screen.width_px} × {screen.height_px} pixels. "
            "Unless the person looked away, the resolution is wrong or positions are not pixels from the top left."
        )
    return ""
