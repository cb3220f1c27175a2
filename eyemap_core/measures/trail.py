"""The trail-making test, scored from gaze."""

import math
from collections.abc import Sequence

import numpy as np

from ..events import degrees
from ..records import Floats, Ints, Target
from .alignment import TIME_LIMIT_MS
from .definition import TARGETS, TIMED, Need, Topic
from .gaze import Gaze, quantile

TRAIL = Topic("Trail")


def is_part_a(targets: Sequence[Target]) -> bool:
    return len(targets) > 1 and all(target.label.isdigit() for target in targets)


def is_part_b(targets: Sequence[Target]) -> bool:
    return len(targets) > 1 and all(target.label.isdigit() == (at % 2 == 0) for at, target in enumerate(targets))


def _arrivals_ms(gaze: Gaze) -> Floats:
    return gaze.trail.reached_ms[np.isfinite(gaze.trail.reached_ms)]


def _looks(gaze: Gaze) -> tuple[Ints, Ints, Ints]:
    """Each unbroken look at an item until the trail is done: the item, the target then due, and its fixations."""
    on_item = gaze.trail.target >= 0
    item, due = gaze.trail.target[on_item], gaze.trail.due[on_item]
    entries = np.flatnonzero(np.diff(item, prepend=-1))
    during = due[entries] < len(gaze.stimulus.targets)
    return item[entries][during], due[entries][during], np.diff(entries, append=len(item))[during]


_STARTED = Need("two targets reached in order", lambda gaze: len(_arrivals_ms(gaze)) > 1)
_COMPLETED = Need(
    f"a completed trail: the last target reached in order within {TIME_LIMIT_MS // 1000} s",
    lambda gaze: math.isfinite(gaze.trail.completion_ms),
)
_BOTH_PARTS = Need(
    "a completed trail of alternating numbers and letters, and one of as many numbers in the same visit",
    lambda gaze: math.isfinite(gaze.part_a_ms) and gaze.part_a_ms > 0 and _COMPLETED.met(gaze),
)


@TRAIL.measure("Completion time", "s", "slower/faster", TARGETS, TIMED, _COMPLETED, headline=True)
def completion_time_s(gaze: Gaze) -> float:
    """From the start of the trial until gaze reaches the last target in order. Norms for the paper test do not
    apply."""
    return gaze.trail.completion_ms / 1000


@TRAIL.measure("Targets reached", "", "more/fewer", TARGETS, headline=True)
def targets_reached(gaze: Gaze) -> float:
    """How many targets were looked at in order. A passing glance at the due target also counts."""
    return len(_arrivals_ms(gaze))


@TRAIL.measure("Time per target", "s", "slower/faster", TARGETS, TIMED, _STARTED)
def time_per_target_s(gaze: Gaze) -> float:
    """The median time from reaching one target to reaching the next."""
    return quantile(np.diff(_arrivals_ms(gaze))) / 1000


@TRAIL.measure("Fixations per target", "", "more/fewer", TARGETS, _STARTED)
def fixations_per_target(gaze: Gaze) -> float:
    """The fixations up to the last target reached, divided by the number of targets reached."""
    arrivals_ms = _arrivals_ms(gaze)
    return np.count_nonzero(gaze.fixations.start_ms <= arrivals_ms[-1]) / len(arrivals_ms)


@TRAIL.measure("Guiding fixations", "", "more/fewer", TARGETS)
def guiding_fixations(gaze: Gaze) -> float:
    """Fixations on the due target, from reaching it until gaze moves to another item."""
    item, due, fixations = _looks(gaze)
    return float(fixations[item == due].sum())


@TRAIL.measure("Searching fixations", "", "more/fewer", TARGETS, headline=True)
def searching_fixations(gaze: Gaze) -> float:
    """Fixations on any item but the due target, until the trail is done."""
    item, due, fixations = _looks(gaze)
    return float(fixations[item != due].sum())


@TRAIL.measure("Returns to finished targets", "", "more/fewer", TARGETS, headline=True)
def returns_to_finished(gaze: Gaze) -> float:
    """How often gaze went back from another item to an earlier target than the due one, until the trail is done."""
    item, due, _ = _looks(gaze)
    return int(np.count_nonzero(item < due))


@TRAIL.measure("Path efficiency", "%", "more direct/less direct", TARGETS, _STARTED, headline=True)
def path_efficiency_pct(gaze: Gaze) -> float:
    """The length of the trail from the first target reached to the last, as a share of the scanpath between them.
    At most 100%."""
    reached = [target for target, ms in zip(gaze.stimulus.targets, gaze.trail.reached_ms, strict=True) if ms >= 0]
    x_px, y_px = np.array([(target.x_px, target.y_px) for target in reached]).T
    first, last = gaze.fixations.start_ms.searchsorted(_arrivals_ms(gaze)[[0, -1]])
    ideal_deg = np.abs(np.diff(degrees(x_px, y_px, gaze.screen))).sum()
    return 100 * ideal_deg / max(ideal_deg, gaze.lengths_deg[first:last].sum())


@TRAIL.measure("B − A", "s", "larger/smaller", TIMED, _BOTH_PARTS)
def b_minus_a_s(gaze: Gaze) -> float:
    """The time that switching costs: completion time for alternating numbers and letters, less that for numbers."""
    return (gaze.trail.completion_ms - gaze.part_a_ms) / 1000


@TRAIL.measure("B / A", "", "larger/smaller", TIMED, _BOTH_PARTS)
def b_over_a(gaze: Gaze) -> float:
    """Completion time for alternating numbers and letters, divided by that for numbers."""
    return gaze.trail.completion_ms / gaze.part_a_ms
