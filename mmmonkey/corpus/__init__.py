"""From what users have to numbered tokens, and from tokens back to text."""
