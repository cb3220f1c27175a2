"""What the interactive overlays and the saved pictures share: the numbers and colours of each layer."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..measures import aoi
from ..records import VIEWS, Events, Floats, MeasuredTrial, View
from ..views import heatmap

# Red, green, blue and opacity from nothing to most. Lightness falls throughout, so they read without colour vision.
HEAT = ((255, 237, 120, 0.0), (254, 205, 70, 0.65), (250, 145, 45, 0.85), (222, 65, 40, 0.95), (135, 10, 50, 1.0))
CELLS = ((200, 230, 220, 0.0), (120, 200, 175, 0.5), (35, 150, 130, 0.7), (0, 95, 95, 0.85))
TIME = ((110, 195, 240, 1.0), (35, 120, 190, 1.0), (45, 30, 110, 1.0))
Ramp = tuple[tuple[int, int, int, float], ...]

MOST_ARROWS = 250
MOST_NUMBERS = 60
_HEAT_COLUMNS = 160


@dataclass(frozen=True)
class Display:
    """How gaze is drawn. None of it reaches a model."""

    layers: tuple[View, ...] = VIEWS
    kernel_deg: float = 1.0
    opacity: float = 0.8
    grid: int = aoi.GRID
    cell_value: Literal["dwell", "count"] = "dwell"
    transitions: bool = False
    ideal_trail: bool = False
    window_s: tuple[float, float] | None = None
    most_seconds: float | None = None
    """The top of the heatmap's scale, when several share one."""


def seconds_near(trial: MeasuredTrial, kernel_deg: float = 1.0) -> Floats:
    """The heatmap in seconds spent near each point: a lone fixation peaks at its own duration."""
    box = trial.box
    cell_px = max(box.width_px, box.height_px) / _HEAT_COLUMNS
    shape = max(1, round(box.height_px / cell_px)), max(1, round(box.width_px / cell_px))
    return as_seconds_near(heatmap(trial, shape, kernel_deg), trial, kernel_deg)


def as_seconds_near(seconds_per_cell: Floats, trial: MeasuredTrial, kernel_deg: float = 1.0) -> Floats:
    """A heatmap of any size over this trial's stimulus, on that same scale."""
    kernel_px2 = 2 * np.pi * kernel_deg**2 * np.prod(trial.screen.px_per_deg)
    return seconds_per_cell * seconds_per_cell.size * kernel_px2 / (trial.box.width_px * trial.box.height_px)


def cell_values(areas: aoi.Areas, display: Display) -> tuple[Floats, list[list[str]]]:
    """Each cell's number, and that number in words."""
    values, words = (areas.dwell_ms / 1000, "{:.1f} s") if display.cell_value == "dwell" else (areas.count, "{:.0f}")
    return values, [[words.format(value) if value else "" for value in row] for row in values]


def marker_shares(fixations: Events) -> Floats:
    """Each fixation's diameter as a share of the picture's height: area by duration, smaller in a crowd."""
    crowding = np.clip((80 / max(len(fixations), 1)) ** 0.7, 0.22, 1)
    return 0.032 * crowding * np.sqrt(np.clip(np.nan_to_num(fixations.duration_ms, nan=250), 60, 1500) / 250)
