"""Measurements of speed and memory. They are commands, not tests: see docs/performance.md."""
