"""The readers of a corpus and of one file, and the look-ups that they answer."""
