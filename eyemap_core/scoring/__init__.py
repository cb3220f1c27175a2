"""Bundles, streams, fusion and explanations. Nothing here needs TensorFlow."""

from .analysis import analyze
from .fusion import fuse
