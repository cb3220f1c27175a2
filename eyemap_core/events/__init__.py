"""Cleaning and event detectors."""
