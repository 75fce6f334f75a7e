"""Constructing a suffix array: sorting runs, merging them and filling the columns."""
