"""Cleaning and detectors: from samples to fixations, saccades, oscillations, blinks and loss."""

from .detect import FAST_HZ, detect_events, is_fast, own_events
from .trace import Points, degrees
