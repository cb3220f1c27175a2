"""Each view in an image form and a vector form, so that any classifier can take it."""

from .heatmaps import heatmap
