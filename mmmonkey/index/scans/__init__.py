"""Passes over all the rows of the suffix array."""
