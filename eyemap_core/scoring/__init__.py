"""Bundles, streams, fusion and explanations. Nothing here needs TensorFlow or scikit-learn."""

from pathlib import Path

from .analysis import analyze, protocol_for, reading_protocol, score_participant
from .fusion import fuse
from .model import Model
from .scores import score_visit


def load_model(folder: Path | str) -> Model:
    """The model in a bundle. Its reader is imported only now, which keeps an analysis without a model quick."""
    from . import bundle

    return bundle.load_model(folder)
