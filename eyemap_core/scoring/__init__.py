"""Bundles, streams, fusion and explanations."""
