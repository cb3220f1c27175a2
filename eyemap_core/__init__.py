"""EyeMap: gaze overlays, measures and fused classifiers."""
