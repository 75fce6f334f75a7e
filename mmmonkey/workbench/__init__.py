"""Measuring and comparing many texts, for linguists."""
