"""Sampling text, by the corpus's raw frequencies (the monkey) or from a language model."""
