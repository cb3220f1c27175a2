"""One module per format, all returning trials."""
