"""Motion from two frames, by a hierarchy with a prior for slow and smooth flow.

`matching` has the evidence, and `hierarchy` the energy and its minima. `pyramid` searches coarse to
fine for large motion, and `horn_schunck` finds the fractions of a pixel afterwards. `edges` lists
who is whose parent.
A flow is (2, rows, columns): right and down, in pixels.
"""
