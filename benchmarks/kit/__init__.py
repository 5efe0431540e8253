"""What the benchmarks share: sites, measured runs and results."""
