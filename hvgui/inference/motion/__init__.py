"""Motion from two frames, by a hierarchy with a prior for slow and smooth flow.

`matching` has the evidence and the sub-pixel readout, and `hierarchy` the energy and its minima.
A flow is (2, rows, columns): right and down, in pixels.
"""
