"""Suffix arrays and their LCP arrays: searching, merging, construction and checking."""
