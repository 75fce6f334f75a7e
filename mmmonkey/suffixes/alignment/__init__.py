"""Finding the passages that are within some edits of a text."""
