"""The scripts behind the figures in the docs that are not about speed. Each runs by itself."""
