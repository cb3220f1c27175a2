"""Heatmap, scanpath and AOI grid as arrays."""
