"""Fitting and evaluating models. Importing this loads neither TensorFlow nor scikit-learn."""

from .checking import Checked, check
from .pairings import CLASSIFIERS, Pairing
from .settings import PRESETS, TrainingSettings
from .train import train
