"""Aligning a sequence of fixations with a trail's targets."""

import math
from collections.abc import Sequence

import numpy as np

from ..events import Points
from ..records import Events, Floats, Ints, Screen, Target, Trail

TIME_LIMIT_MS = 300_000
# How far outside an item's outline a fixation still takes it in: the fovea's reach plus a tracker's usual error.
_MARGIN_DEG = 0.75

# A target reached earns 1. Passing over one costs more, so that a lone glance ahead never pays but carrying on from
# there does. Nothing can follow the last target to confirm it, so it earns the difference itself.
_SKIP_COST = 1.25
_LAST_BONUS = 0.5

_MAX_OFFSET_DEG = 3.0
_CLUSTER_DEG = 0.6
_MIN_ITEMS_FOR_OFFSET = 5
# Of the fixations near an item, aimless gaze puts 6% on it, whatever the shift.
_MIN_HITS = 0.15
_UNKNOWN = complex(math.nan, math.nan)


def follow_trail(fixations: Events, targets: Sequence[Target], screen: Screen) -> Trail:
    """The best reading of the whole sequence, allowing for a constant offset between gaze and targets."""
    across, down = screen.px_per_deg
    places = fixations.x_px / across + 1j * fixations.y_px / down
    centres = np.array([target.x_px / across + 1j * target.y_px / down for target in targets])
    radii = np.array([target.radius_px for target in targets]) / across
    misses = places[:, None] - centres
    offset = _offset(misses)
    looked_at = _items(np.abs(misses - np.nan_to_num(offset)), radii)

    arrivals = _arrivals(looked_at, len(targets))
    reached_ms = np.full(len(targets), np.nan)
    reached_ms[looked_at[arrivals]] = fixations.start_ms[arrivals]
    due = np.append(0, looked_at[arrivals] + 1)[np.searchsorted(arrivals, np.arange(len(places)))]
    due[arrivals] = looked_at[arrivals]
    completion_ms = float(reached_ms[-1]) if reached_ms[-1] < TIME_LIMIT_MS else math.nan
    return Trail(reached_ms, looked_at, due, (offset.real * across, offset.imag * down), completion_ms)


def _items(distances_deg: Floats, radii_deg: Floats) -> Ints:
    """The item that each fixation takes in, or -1. A landing beside one, at once corrected, is still on the way."""
    nearest = distances_deg.argmin(1)
    beyond_deg = distances_deg.min(1) - radii_deg[nearest]
    on_item = beyond_deg <= _MARGIN_DEG
    on_item[:-1] &= ~((nearest[:-1] == nearest[1:]) & (beyond_deg[:-1] > 0) & (beyond_deg[1:] <= 0))
    return np.where(on_item, nearest, -1)


def _offset(misses: Points) -> complex:
    """The shift that puts a fixation on the most items; NaN unless it does so for most of those in reach.

    `misses` is each fixation's position relative to each item. Counting items rather than fixations keeps a long stare
    from deciding, and trying every item rather than the nearest finds offsets beyond half their spacing.
    """
    item, fixation = np.nonzero(np.abs(misses[:500].T) < _MAX_OFFSET_DEG + _CLUSTER_DEG)
    near = misses[fixation, item]
    seen, firsts = np.unique(item, return_index=True)
    if len(seen) < _MIN_ITEMS_FOR_OFFSET:
        return _UNKNOWN
    axis = np.linspace(-_MAX_OFFSET_DEG, _MAX_OFFSET_DEG, 21)
    shifts = (axis + 1j * axis[:, None]).ravel()
    closest = np.minimum.reduceat(np.abs(near.astype(np.complex64)[:, None] - shifts.astype(np.complex64)), firsts)
    offset = shifts[np.exp(-0.5 * (closest / _CLUSTER_DEG) ** 2).sum(0).argmax()]
    for _ in range(5):
        weights = np.exp(-0.5 * (np.abs(near - offset) / _CLUSTER_DEG) ** 2)
        offset = weights @ near / weights.sum()
    hits = np.abs(near - offset) < 1.5 * _CLUSTER_DEG
    on_most_items = len(np.unique(item[hits])) >= max(_MIN_ITEMS_FOR_OFFSET, 0.6 * len(seen))
    return complex(offset) if on_most_items and hits.mean() >= _MIN_HITS else _UNKNOWN


def _arrivals(looked_at: Ints, count: int) -> Ints:
    """The fixations at which targets were reached: the best-scoring ordered choice, and of equals the earliest."""
    # For each target, the best score and choice so far with which it is the one due.
    best: list[tuple[float, tuple[int, ...]]] = [(-_SKIP_COST * due, ()) for due in range(count + 1)]
    winner = best[0]
    for fixation, target in enumerate(looked_at.tolist()):
        if target < 0:
            continue
        score = best[target][0] + 1 + _LAST_BONUS * (target == count - 1)
        chosen = (*best[target][1], fixation)
        if score > winner[0]:
            winner = score, chosen
        for due in range(target + 1, count + 1):
            if score <= best[due][0]:
                break
            best[due] = score, chosen
            score -= _SKIP_COST
    return np.array(winner[1], np.intp)
