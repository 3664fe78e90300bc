"""Animations: their frames, and the files that hold them."""
