"""Checking test items against a corpus: what overlaps, what has leaked, and the report."""
