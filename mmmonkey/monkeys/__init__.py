"""Drawing text from the corpus's true frequencies, or from any model's reader."""
