"""Declaring a verb once: its options, their checks, and the shape of its answer."""
