"""Robust estimation: what remains when the label "is this an outlier?" is removed.

`losses` has the six models, `location` their estimates, and `cues` the veto of a stray cue.
"""
