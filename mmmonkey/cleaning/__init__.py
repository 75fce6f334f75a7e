"""Rewriting a corpus without its duplicates, leaked test items or text to be taken down."""
