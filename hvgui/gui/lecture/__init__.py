"""Preparing and giving a lecture: its state, undo, files, its dock, and presenting."""
