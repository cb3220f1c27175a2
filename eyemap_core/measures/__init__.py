"""Quality, oculomotor, AOI and trail measures."""
