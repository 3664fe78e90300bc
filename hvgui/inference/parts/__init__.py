"""Detection with a mixture of three-layer models.

`pyramid` lists the windows, `tree` scores them, `boxes` compares and ranks what is found, and
`learning` is the latent SVM. `retouching` searches again where part of a picture has changed.
"""
