"""Trials from a few listed fixations."""

import numpy as np

from eyemap_core.measures import measure_visit
from eyemap_core.records import Events, Trial, Visit
from eyemap_core.stimuli import NUMBERS, trail_stimulus
from tests.events.traces import SCREEN


def listed(x_px, y_px, duration_ms=250, stimulus="picture", every_ms=300):
    start = np.arange(len(x_px)) * every_ms
    return Trial("p", stimulus, events=Events.listed(start, np.broadcast_to(duration_ms, len(start)), x_px, y_px))


def on_items(order, stimulus=NUMBERS, offset_deg=0j, every_ms=300):
    """A fixation on each of these items, counted from zero."""
    targets = trail_stimulus(stimulus, SCREEN.size_px).targets
    x, y = np.array([(targets[item].x_px, targets[item].y_px) for item in order]).T
    across, down = SCREEN.px_per_deg
    return listed(x + offset_deg.real * across, y + offset_deg.imag * down, stimulus=stimulus, every_ms=every_ms)


def measured(*trials, **options):
    return measure_visit(Visit("p", trials), geometry=SCREEN.geometry, **options)
