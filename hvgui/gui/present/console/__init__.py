"""What only the lecturer sees, around the slide."""
