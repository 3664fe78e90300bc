"""Manhattan world: the camera's angles, with every pixel's label summed out.

`camera` has the geometry, `edges` the evidence, `model` the posterior, and `search` its maximum.
"""
