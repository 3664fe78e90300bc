"""Learning weights w for scores w·φ, from likelihood at T = 1 to the margin at T = 0.

`convex` fits them exactly where the outputs can be listed, as `classes` and `latent` list them.
`structured` has the learners for models that can only be searched. `kernels` makes features.
"""
