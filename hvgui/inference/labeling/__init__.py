"""Labelling a picture with a quadtree of segmentation templates.

`sites` is the local classifier, `states` lists what a node can say, and `tree` finds the best.
"""
