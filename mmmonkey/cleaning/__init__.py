"""Writing a corpus out again, less its duplicates, its leaks, or what is to be taken down."""
