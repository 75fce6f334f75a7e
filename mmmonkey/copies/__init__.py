"""Finding the copies within a corpus and the sources of a text, and showing them."""
