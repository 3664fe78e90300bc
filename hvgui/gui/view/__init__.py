"""Showing a page with pyqtgraph, and turning the pointer and keys into gestures."""
