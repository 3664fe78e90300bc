"""Showing a page with Qt, and turning the pointer and keys into gestures."""
