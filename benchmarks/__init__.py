"""How long EyeMap takes, beside its peers: `python -m benchmarks`. docs/performance.md has the results."""
