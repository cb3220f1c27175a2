"""Cleaning and detectors: from samples to fixations, saccades, oscillations, blinks and loss."""

from .detect import detect_events
from .trace import degrees
