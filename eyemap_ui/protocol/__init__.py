"""The parts of the Protocol page."""
