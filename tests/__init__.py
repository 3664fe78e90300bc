"""Tests mirror the package. `tests.benchmarks` holds what is timed."""
