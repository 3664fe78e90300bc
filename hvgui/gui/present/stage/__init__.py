"""The live slide, its ink, and the pictures that are made ahead for it."""
