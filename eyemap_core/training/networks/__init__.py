"""The networks: the only TensorFlow in EyeMap."""

import os

# Read when TensorFlow loads: no start-up chatter, and room on a GPU for the other folds.
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
