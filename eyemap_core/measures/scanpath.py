"""Measures that any list of fixations supports. A step leads from one fixation's centre to the next."""

import cv2
import numpy as np

from .definition import ONE_FIXATION, THREE_FIXATIONS, TWO_FIXATIONS, Topic
from .gaze import Gaze, deviation, mean, quantile

FIXATIONS, SCANPATH, AREAS = Topic("Fixations"), Topic("Scanpath"), Topic("Areas of interest")


@FIXATIONS.measure("Fixations", "", "more/fewer", headline=True)
def fixation_count(gaze: Gaze) -> float:
    """The number of fixations."""
    return len(gaze.fixations)


@FIXATIONS.measure("Fixation duration", "ms", "longer/shorter", ONE_FIXATION, headline=True)
def fixation_duration_ms(gaze: Gaze) -> float:
    """The median duration of a fixation."""
    return quantile(gaze.fixations.duration_ms)


@FIXATIONS.measure("Mean fixation duration", "ms", "longer/shorter", ONE_FIXATION)
def fixation_duration_mean_ms(gaze: Gaze) -> float:
    """The mean duration of a fixation, which long stares raise more than the median."""
    return mean(gaze.fixations.duration_ms)


@FIXATIONS.measure("Spread of fixation durations", "ms", "wider/narrower", TWO_FIXATIONS)
def fixation_duration_iqr_ms(gaze: Gaze) -> float:
    """The interquartile range of fixation durations."""
    return quantile(gaze.fixations.duration_ms, 0.75) - quantile(gaze.fixations.duration_ms, 0.25)


@FIXATIONS.measure("Longest fixation", "ms", "longer/shorter", ONE_FIXATION)
def longest_fixation_ms(gaze: Gaze) -> float:
    """The duration of the longest fixation."""
    return float(gaze.fixations.duration_ms.max())


@FIXATIONS.measure("Brief fixations", "%", "more/fewer", ONE_FIXATION)
def brief_fixations_pct(gaze: Gaze) -> float:
    """The share of fixations that last under 150 ms."""
    return 100 * mean(gaze.fixations.duration_ms < 150)


@FIXATIONS.measure("Viewing time", "s", "longer/shorter")
def viewing_time_s(gaze: Gaze) -> float:
    """The sum of all fixation durations."""
    return float(gaze.fixations.duration_ms.sum()) / 1000


@SCANPATH.measure("Scanpath length", "°", "longer/shorter", ONE_FIXATION, headline=True)
def scanpath_length_deg(gaze: Gaze) -> float:
    """The sum of the steps from each fixation's centre to the next."""
    return float(gaze.lengths_deg.sum())


@SCANPATH.measure("Step length", "°", "longer/shorter", TWO_FIXATIONS, headline=True)
def step_length_deg(gaze: Gaze) -> float:
    """The median distance from one fixation's centre to the next."""
    return quantile(gaze.lengths_deg)


@SCANPATH.measure("Spread of step lengths", "°", "wider/narrower", THREE_FIXATIONS)
def step_length_sd_deg(gaze: Gaze) -> float:
    """The standard deviation of the distances between successive fixations."""
    return deviation(gaze.lengths_deg)


@SCANPATH.measure("Small steps", "%", "more/fewer", TWO_FIXATIONS)
def small_steps_pct(gaze: Gaze) -> float:
    """The share of steps under 2°, which stay on the same detail."""
    return 100 * mean(gaze.lengths_deg < 2)


@SCANPATH.measure("Horizontal steps", "%", "more/fewer", TWO_FIXATIONS)
def horizontal_steps_pct(gaze: Gaze) -> float:
    """The share of steps that go further across than up or down."""
    return 100 * mean(np.abs(gaze.steps_deg.real) > np.abs(gaze.steps_deg.imag))


@SCANPATH.measure("Leftward steps", "%", "more/fewer", TWO_FIXATIONS)
def leftward_steps_pct(gaze: Gaze) -> float:
    """The share of steps that end further left than they began."""
    return 100 * mean(gaze.steps_deg.real < 0)


@SCANPATH.measure("Change of direction", "°", "sharper/gentler", THREE_FIXATIONS)
def turn_angle_deg(gaze: Gaze) -> float:
    """The mean angle between one step and the next: 0° is straight on, 180° straight back."""
    return mean(gaze.turns_deg)


@SCANPATH.measure("Reversals", "%", "more/fewer", THREE_FIXATIONS)
def reversals_pct(gaze: Gaze) -> float:
    """The share of steps that turn back on the one before by more than 135°."""
    return 100 * mean(gaze.turns_deg > 135)


@SCANPATH.measure("Scanned area", "deg²", "larger/smaller", ONE_FIXATION, headline=True)
def scanned_area_deg2(gaze: Gaze) -> float:
    """The area of the smallest convex outline around all fixations."""
    return cv2.contourArea(cv2.convexHull(gaze.places_deg.astype(np.complex64).view(np.float32).reshape(-1, 2)))


@SCANPATH.measure("Horizontal dispersion", "°", "wider/narrower", TWO_FIXATIONS)
def dispersion_x_deg(gaze: Gaze) -> float:
    """The standard deviation of fixation positions from left to right."""
    return deviation(gaze.places_deg.real)


@SCANPATH.measure("Vertical dispersion", "°", "wider/narrower", TWO_FIXATIONS)
def dispersion_y_deg(gaze: Gaze) -> float:
    """The standard deviation of fixation positions from top to bottom."""
    return deviation(gaze.places_deg.imag)


@SCANPATH.measure("Distance from the centre", "°", "further/nearer", ONE_FIXATION)
def centre_distance_deg(gaze: Gaze) -> float:
    """The mean distance of a fixation from the centre of the screen."""
    return mean(np.abs(gaze.places_deg))


@AREAS.measure("Cells visited", "", "more/fewer", ONE_FIXATION)
def cells_visited(gaze: Gaze) -> float:
    """How many cells of a 4 × 4 grid over the stimulus hold a fixation."""
    return float(np.count_nonzero(gaze.grid.dwell_ms))


@AREAS.measure("Revisits", "", "more/fewer", ONE_FIXATION)
def cell_revisits(gaze: Gaze) -> float:
    """How often gaze came back to a cell of the 4 × 4 grid after leaving it."""
    return float(gaze.grid.revisits.sum())


@AREAS.measure("Gaze entropy", "", "more even/more concentrated", ONE_FIXATION)
def stationary_entropy(gaze: Gaze) -> float:
    """How evenly dwell time is spread over the 4 × 4 grid: its entropy, from 0 (one cell) to 1 (all alike).
    Short trials lower it."""
    return gaze.grid.entropy


@AREAS.measure("Transition entropy", "", "less predictable/more predictable", TWO_FIXATIONS, headline=True)
def transition_entropy(gaze: Gaze) -> float:
    """How unpredictable the next cell of the 4 × 4 grid is, given the present one: the conditional entropy divided by
    log₂ 16. Moves within a cell do not count. Short trials lower it."""
    return gaze.grid.transition_entropy
