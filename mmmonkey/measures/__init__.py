"""Measures of texts: entropy tables and estimates, comparisons, scores and plots."""
