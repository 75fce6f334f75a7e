"""Where things are, what is common, what is repeated and what has leaked."""
