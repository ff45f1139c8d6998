"""Reelgraph beside its peers, as ratios from one run. docs/performance.md has the method and the figures."""
