"""Checking test items against a corpus for overlaps and leaks, and reporting the results."""
