"""Each view in an image form and a vector form, so that any classifier can take it."""

from .forms import BLINK_MEASURE, AnyTrial, Form, FormKind, stimulus_name
from .heatmaps import heatmap, size_deg
